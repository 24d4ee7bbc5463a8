"""English words that are far more often meant as words than as the symbol or the brand that is spelt alike."""

# ruff: noqa: SIM905

FUNCTION_WORDS = frozenset(
    """
    a about above across after again against al all almost along already also although always am among an and another
    any are around as at be because been before being below between both but by can cannot could did do does done down
    during each eg either else et etc even ever every few for from further had has have having he hence her here hers
    him his how however i ie if in into is it its itself just least less many may me might more most much must my
    neither never no none nor not now of off often on once one only onto or other our out over own per rather same
    shall she should since so some still such than that the their them then there therefore these they this those
    though three through thus to too toward two under until up upon us versus very via vs was we well were what when
    where whether which while who whom whose why will with within without would yes yet you your
    """.split()
)
"""Never a name, unless taught or written as a symbol ("WAS")."""

COMMON_WORDS = FUNCTION_WORDS | frozenset(
    """
    ability able absent absolute accelerate accent access accompany accord account accuracy ace achieve acquire act
    action active activity acute adapt add address adept adjust admiral admire adopt adult advance advantage advise
    affect affirm age agenda agent ago agree aid aim air airport alert alfa align alive allow ally alone alpha alter
    alternative ambush amount ampere analysis analyze anchor angle answer apart apex appeal appear applaud apply
    approach arc area arena arise arm arrange arrest arrive arrow arsenal art article aside ask aspect assault assay
    assert assess assign assist assume assure attach attack attain attempt attend attention attract attribute author
    authority autumn avail avenge average avoid aware away axiom axis baby back bad bag balance ban band bandit bank
    banner bar baron barrier base baseline basic basis battle bay beacon beam bear beat become bed begin behavior
    behaviour behind believe benchmark benefit best beta better beyond bias bid big bill bit bitter black blade blank
    blaze blend blind block blue board body bold bond bonus book boost border bore borrow boss bottom bound boundary box
    boy branch brave break breakfast breeze bridge brief bright bring broad brown budget build bullet burst bus busy buy
    cadre calculate call calm came camp campaign cancel cannon cap capacity capital captain capture car card care carry
    case cast castle cat catch cause center central centre certain certainty chain challenge champion chance change
    chapter character charge chart cheap check chief child chip choice choose chorus circle circuit cite city claim
    clarity class classic clean clear clever click clock close club coach cobra code coefficient cohort colleague
    collect colonel colony combat combine come comet comfort command commander commando comment commit committee common
    company compare compass compete complete complex component compound concept concern concert concerto conclude
    condition conduct confidence confirm conflict connect conquest consider constant construct consume contact contain
    content context continent continue contour contract contrast contribute control convert cool cope copy core corner
    correct cosmos cost cougar council count counter country couple courage course cover crazy create credit crescent
    crest criterion crop cross crown cue cure current curve cut cycle cyclone dagger daily dark dash data date dawn day
    dead deal dear decide decline deep defend define degree deliver delta demand deny depend derivative derive describe
    desert design detail detect determine develop deviation diameter diary did die diet differ dinner direct dirty
    discover discuss display distance distinct divide dock doctor domain door dose dot double draft draw dream drive
    driver drop dry dual due duke duo duration dust duty dynamic eager eagle early earn ease east easy eat echo eclipse
    edge edition editor educate effect effort eight elect element elevate eliminate elite emerge emotion empire employ
    enable encore encourage end endure enemy energy engage engine enhance enough ensure enter entity entry equal equity
    era error escape escort essence essential establish estimate evaluate event evidence exact examine example exceed
    excel except excess exclude exercise exist exit expand expect expert explain explore expose express extend extra
    face fact factor fail failure fair falcon fall false fame family famous fan fancy far farmer fast fate father
    feature fed fee feel fell female field fifth fig fight figure file fill film final finale find fine finish fire firm
    first fit fitness five fix flag flame flash flat flex flight floor flow focus fold follow force forecast forest form
    formal formula forte forth forum forward found four fourth fox fraction fragment frame free frequency fresh friend
    front frontier full fun function fund fusion future gain galaxy game gamma gap garden gate gather gauge gave general
    generate gentle get gift girl give given glad global glory go goal gone good got grade gradient gram grand grant
    graph great green grid grip ground group grow guard guardian guide habit half hall halt hammer hand handle happy
    harbor hard harm harmony harness harvest hawk head hear heavy held help hero hidden high hint hit hobby hold hole
    home honest honor hope horizon host hot hour house huge human hunt hunter hurricane ice icon idea ideal identify
    ignore image impact imply improve impulse inch include income increase index indicate inform initial inject input
    insert inside insight inspire install instant intact integral integrate intend intensity interest interval
    intervention interview introduce invite involve issue item jaguar jet job join journal joy judge jump justify keep
    kept key kind king kit knew knight know known lab label lack lag lamp lance land lap large laser last late later
    latitude launch law lay layer lead leader lean learn leave led left legacy legend leisure length let letter level
    liberty lie life lift light lightning like limit line link lion list listen little live load local locate lock log
    logic long look loop lose loss lost lot love low lucky lunch machine made magic mail main maintain major make male
    man manage manual map march margin mark market marks marshal mass master match material matrix matter max maximum
    meal mean measure median medium meet melody member memory men mention merit message met meteor meter method metre
    mid middle mild mile milestone min mind mine mini minimum minor minus minute miss missile mission mix mode model
    moderate modern modify moment monarch monitor month mood mother motion motor mountain move multiple mustang name
    narrow nation native natural near need negative neighbor net network neutral new next nice night nil nine noble node
    noise non norm normal north note notice nova novel null number nurse object observe obtain occur ocean odd offer
    office old omit open opera operate oppose optimum option orbit order organ origin original outcome outline outlook
    output outside overall overture pace pack pad page paid pair palace pan panel panther paper par paradigm parallel
    paramount parent park part partial participate partner pass past patch path patient patriot pattern pause pay peak
    peer pen people perfect perform period permit persist person persuade pet phase pick picture piece pilot pin
    pinnacle pirate pistol piston pit pivot place plain plan plane planet plant plate play please plot plus point policy
    polite pool poor pop port pose position positive possible post pot potential power practice prairie pre precision
    predict prefer prelude premier premium prepare presence present preserve press pressure prestige prevail prevent
    preview previous price pride primary prime prince print prior private pro probe problem procedure proceed process
    produce product profile profit program progress project promise promote prompt proof proper propose protect protocol
    proud prove provide public pull pulse pump pure purpose pursue pursuit push put qualify quality quantum quarter
    queen quest question questionnaire quick quiet race radar radical radio radius raise rally ran random range ranger
    rank rapid rare rat rate ratio raven raw ray reach react read ready real reason rebel rebound recall receive recent
    recommend record recover recruit red reduce refer reference reflect reflex refuse regent regimen region register
    regular reject relate relax relay release reliance relief rely remain remedy remove repeat replace reply report
    request require rescue research reserve resist resolve resource respect respond response rest restore result retain
    return reveal review revise revolution reward rhythm rich ride rifle right rim ring rise risk rival river road rock
    rocket rogue role roll room root rose rough round route routine row rule run rush saber sabre sad safe safety said
    salary samba sample sat satisfy save saw say scale scan scene schedule scheme school scope score scout screen seal
    search season seat sec second section sector secure see seed seek seem seen select self send sense sent sentinel
    sentry separate sequence serial series serve service session set setting seven severe shape share sharp sheet shield
    shift ship shop short shot show side sight sign signal silent silly similar simple single sit site six size skill
    sleep slight slim slip slope slow small smart smile smooth snack snap sniper soft sold solid solo solution solve
    sonar sonata soon sort sound source south space span spare spark speak special specific spectrum speed spend spin
    spiral spirit split sport spot spread spring sprint square stable stadium staff stage stallion stand standard star
    start state station status stay steady stem step stick stock stop store storm story straight strategy stream street
    strength stress strict strike string strip strong structure student study style subject submit succeed success
    suffer suggest suit sum summer summit sun sunrise sunset super supply support suppress supreme sure surface surge
    surpass survey survive suspend sustain sweep sweet swift switch sword symphony synergy system tab table tackle tag
    tail take taken talent talk tall tango tank tap tape target task teach teacher team tell temple tempo ten tend
    tender term test text theme theory thick thin thing think third thought threaten thunder tie tiger tight time tiny
    tip tired title today together told tolerate ton tone took tool top topic torch tornado torque total touch tough
    tour tower town trace track trade trail train transfer transform transit transport trap travel treat treatment trend
    trial tribute trigger trim trio trip triple triumph true trust truth try turbo turn twice twin type typhoon ultimate
    ultra undergo understand uniform union unique unit unity universal update upper urge use used user usual valid
    valley valor value vanish variable variance vary vast vector verdict verify version vertex vest victory view vigil
    village violent viper vision visit vital voice volt voltage volume vortex vote wait walk wall waltz want war ward
    warm warn warrior wash watch watt wave way weak wear web week weight went west wet white whole wide wild win wind
    window wing winner winter wise wish withdraw wolf woman women word work worker world worth write wrong yard year
    yellow yield young zenith zero zone
    """.split()
)
"""Found in running text only as a concept's label, and not as a synonym."""

VAGUE_WORDS = frozenset(
    "application category class cluster entity group item kind label object part role set thing type".split()
)
"""They head many ontologies, and alone in running text they hardly ever mean that class. Found only if taught."""

SETTLED_ACRONYMS = frozenset(
    {"ADP", "AMP", "ATP", "DNA", "FSH", "GDP", "GTP", "HDL", "HIV", "HPV", "LDL", "LPS", "NAD", "RNA", "ROS", "TSH"}
)
"""Biomedical writers use these in one sense, and seldom define them."""
