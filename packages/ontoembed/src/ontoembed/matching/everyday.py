"""English words that are far more often meant as words than as the symbol or the brand that is spelt alike."""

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
    able absolute accent access accord account ace achieve act action active activity acute adapt add address adept
    admire advance advantage affect affirm age agent ago agree aid aim air alert align alive allow ally alone alpha
    alternative amount answer apart appear applaud apply approach arc area arise arm arrest arsenal art aside ask
    aspect assay assert assess assist assume assure attack attain attempt attribute author authority avail average
    avenge avoid aware away back bad bag balance ban band bank banner bar barrier base basic basis bay beam bear beat
    become bed begin behind believe benchmark benefit best beta better beyond bias bid big bill bit black blade blank
    blend blind block blue board body bold bond bonus book boost border boss bottom bound box boy branch brave break
    bridge brief bright bring broad brown build bullet burst bus buy cadre call came camp cap capital capture car card
    care carry case cast cat catch cause center central centre certain certainty chain challenge champion chance change
    character charge chart check chief chip choice circle cite city claim clarity class classic clean clear click
    clock close club coach code combat come comfort command comment commit common company compare compete complete
    complex component compound concept concern concert condition confirm connect consider constant contact contain
    content context continue contour contrast control convert cool cope copy core corner correct cost count counter
    couple course cover crest crop cross crown cue cure current curve cut cycle daily dark dash data date day dead deal
    dear decide decline deep define degree delta demand depend describe design detail develop did die differ direct
    discover display distance distinct dock domain door dose dot double draft draw dream drive drop dry dual due duo
    dust duty dynamic early ease east easy eat echo edge effect effort eight elect element elevate elite emerge empire
    enable end endure energy engage enhance enough ensure enter entity entry equal equity era error escape escort
    essential establish estimate event evidence exact example exceed excel except excess exist exit expand expect
    expert explain express extend extra face fact factor fail fair fall false fame family fan far fast fate feature fed
    fee feel fell field fifth fig fight figure file fill film final finale find fine finish fire firm first fit five
    fix flag flash flat flex flight floor flow focus fold follow force forecast form formal formula forte forth forward
    found four fourth frame free fresh front frontier full fun function fund fusion future gain game gamma gap gate
    gave general get gift give given glad global go goal gone good got grade grand grant graph great green grid grip
    ground group grow guard guide half hall halt hand handle happy hard harm harmony harness head hear held help hero
    hidden high hint hit hold hole home hope horizon host hot hour house huge hunt ice icon idea ideal image impact
    imply improve include increase index indicate inform initial input insight inspire instant intact intend interest
    intervention issue item job join joy judge jump keep kept key kind king kit knew know known lab label lack lag land
    lap large last late later latitude launch law lay layer lead leader lean learn leave led left legacy legend length
    let letter level liberty lie life lift light like limit line link list listen little live load local lock log logic
    long look loop lose loss lost lot love low machine made magic mail main maintain major make man manage manual map
    march margin mark market marks mass master match material matrix matter max maximum mean measure median medium meet
    member men mention merit message met method mid middle mild milestone min mind mine mini minimum minor minus minute
    miss mission mix mode model moderate modern moment monitor month motion move multiple name narrow native natural
    near need negative net network neutral new next nice night nil nine node noise non norm normal north note notice
    novel null number object observe obtain occur odd offer office old open optimum option order organ origin original
    outcome outline outlook output overall pace pack pad page paid pair pan panel paper par parallel parent park part
    partial partner pass past patch path patient pattern pause pay peak peer pen perfect perform period permit persist
    person pet phase pick picture piece pilot pin pit pivot place plain plan plane plant plate play please plot plus
    point pool poor pop port pose position positive possible post pot potential power practice pre predict prefer
    premier premium prepare presence present preserve press pressure prevail prevent preview previous price pride
    primary prime print prior private pro probe problem proceed process produce product profile program progress
    project promise promote prompt proof proper propose protect proud prove provide public pull pulse pure purpose
    pursuit push put quality quarter quest question quick quiet race radical raise rally ran random range rank rapid
    rare rat rate ratio raw ray reach react read ready real reason rebound recall receive recent record recover recruit
    red reduce refer reference reflect reflex region regular relate relax relay release relief rely remain remedy
    remove repeat replace reply report request require rescue research reserve resist resolve resource respect respond
    response rest restore result retain return reveal review revolution reward rich ride right rim ring rise risk rival
    road rock role roll room root rose round route routine row rule run rush sad safe safety said sample sat save saw
    say scale scan scene scheme school scope score scout screen seal search season seat sec second section sector
    secure see seed seek seem seen select self send sense sent separate sequence serial series serve service session
    set setting seven severe shape share sharp sheet shield shift ship shop short shot show side sight sign signal
    silent similar simple single sit site six size skill slight slim slip slope slow small smart smile snap soft sold
    solid solo solution solve soon sort sound source south space span spare spark speak special specific spectrum speed
    spend spin spirit split sport spot spread spring sprint square stable staff stage stand standard star start state
    station status stay steady stem step stick stock stop store storm story straight strategy stream street strength
    stress strict strike string strip strong structure study style subject success suggest suit sum summit sun super
    supply support suppress sure surface surge surpass survey suspend sustain sweep switch synergy system tab table
    tackle tag tail take taken talent talk tall tank tap tape target task team tell tempo ten tend term test text theme
    thin thing think third thought tie tight time tiny tip title today together told tolerate tone took tool top topic
    total touch tough tour tower town trace track trade trail train transfer transform transit transport trap travel
    treat treatment trend trial tribute trigger trim trio trip triple triumph true trust truth try turn twice twin type
    ultimate ultra uniform union unique unit unity universal update upper urge use used user usual valid value variable
    vary vast vector verdict verify version vest view vigil vision visit vital voice volume vote wait walk wall want
    war ward warm warn wash watch wave way weak wear web week weight went west wet white whole wide wild win wind
    window wing winner wise wish word work world worth write wrong yard year yellow yield young zero zone
    """.split()
)
"""Found in running text only as a concept's label, and not as a synonym."""
