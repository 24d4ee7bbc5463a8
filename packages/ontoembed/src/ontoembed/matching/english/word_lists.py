"""The little English and chemistry behind the variants. It speaks of words, and of no one ontology's concepts."""

# ruff: noqa: SIM905

ANIONS = frozenset(
    """acetate besylate bitartrate bromide carbonate chloride citrate decanoate dihydrochloride dipropionate fumarate
    gluconate hbr hcl hydrobromide hydrochloride lactate maleate mesilate mesylate nitrate pamoate phosphate propionate
    succinate sulfate sulphate tartrate tosylate valerate
    anhydrous dihydrate hydrate monohydrate salt salts trihydrate""".split()
)
"""What follows a drug's name in that of its salt, ester or hydrate."""
CATIONS = frozenset({"calcium", "disodium", "magnesium", "potassium", "sodium"})
SALT_ENDINGS = (ANIONS | {"disodium", "potassium", "resin", "sodium"}) - {
    "carbonate",
    "nitrate",
    "phosphate",
    "salt",
    "salts",
}
"""Endings without which a name still means much the same."""

AGENTS = ("agent", "drug", "compound")
"""Nouns that add nothing: an antihypertensive is an antihypertensive agent."""
FILLERS = (*AGENTS, "atom", "form", "structure", "type")
"""Nouns that one vocabulary writes and another leaves out."""
ILLNESSES = ("disease", "disorder", "syndrome")

QUALIFIERS = frozenset(
    """acute advanced asymptomatic bilateral chronic congestive diffuse fatal generalised generalized irreversible
    metastatic mild moderate persistent primary progressive recurrent reversible secondary severe spontaneous
    symptomatic transient unilateral""".split()
)

_ALIKE = """neoplasm tumor tumour cancer malignancy; disease disorder dysfunction impairment; injury damage;
    failure insufficiency; hemorrhage haemorrhage bleeding; agent drug medication; antagonist blocker;
    abnormality anomaly malformation; seizure convulsion; hypersensitivity allergy; renal kidney; hepatic liver;
    cardiac heart; pulmonary lung; cerebral brain intracerebral; gastric stomach; ocular eye; cutaneous skin;
    muscular muscle; mammary breast; oral mouth; arterial artery; prostatic prostate; ovarian ovary; colonic colon;
    pancreatic pancreas; uterine uterus; testicular testis; cognitive cognition; visual vision"""
OTHER_WORDS = {
    word: [other for other in group if other != word] for group in map(str.split, _ALIKE.split(";")) for word in group
}
"""Above all, the Latin adjective of an organ and its English noun."""

_ROMAN = dict(zip("i ii iii iv v vi vii viii ix x".split(), map(str, range(1, 11)), strict=True))
OTHER_WORDS |= {roman: [arabic] for roman, arabic in _ROMAN.items()}
OTHER_WORDS |= {arabic: [roman.upper()] for roman, arabic in _ROMAN.items()}

_ORGANS = {
    "nephro": "kidney", "hepato": "liver", "encephalo": "brain", "neuro": "nervous system", "myo": "muscular",
    "retino": "retinal", "arthro": "joint", "vasculo": "vascular", "angio": "vascular", "entero": "intestinal",
    "dermato": "skin", "osteo": "bone", "myelo": "spinal cord", "coagulo": "blood coagulation",
}  # fmt: skip
OTHER_WORDS |= {f"{root}pathy": [f"{organ} disease"] for root, organ in _ORGANS.items()}

DERIVATIONS = [
    *[("ic", "ia"), ("ic", "ism"), ("ic", "icity"), ("pathic", "pathy"), ("phic", "phy"), ("tic", "sis")],
    *[("ptic", "psy"), ("gic", "ge"), ("tic", "a"), ("ive", "ion"), ("ed", "ion"), ("ant", "ive"), ("ive", "ant")],
    *[("ous", "a"), ("ian", "ism"), ("ism", "istic"), ("osis", "otic"), ("itone", "ital")],
]
"""Endings that may replace each other: ischemic and ischemia, hypertensive and hypertension."""

_ELEMENTS = """H hydrogen Li lithium B boron C carbon N nitrogen O oxygen F fluorine Na sodium Mg magnesium Al aluminum
    Si silicon P phosphorus S sulfur Cl chlorine K potassium Ca calcium Ti titanium Cr chromium Mn manganese Fe iron
    Co cobalt Ni nickel Cu copper Zn zinc Ga gallium Se selenium Br bromine Sr strontium Mo molybdenum Tc technetium
    Ag silver Cd cadmium Sn tin Sb antimony I iodine Cs cesium Ba barium Gd gadolinium Pt platinum Au gold Hg mercury
    Tl thallium Pb lead Bi bismuth""".split()
ELEMENTS = dict(zip(_ELEMENTS[::2], _ELEMENTS[1::2], strict=True))

_SIMILAR = """small tiny little; large big enlarged; broad wide; thin slender; decreased reduced diminished low;
    increased elevated raised high; excess excessive redundant extra; absent missing; prominent protruding;
    abnormal anomalous atypical; abnormality anomaly malformation defect deformity;
    abnormality problem disturbance manifestation; disease disorder illness condition;
    disorder disturbance deficit; hereditary inherited familial genetic; carcinoma cancer; swelling edema;
    ache pain; hypoplastic underdeveloped; bifid split; crease fold; spot macule; eyelid lid; eyelash lash;
    eyebrow brow; nostril naris; auricular ear; auditory hearing; dental tooth; lingual tongue; labial lip;
    palmar palm; plantar sole; digit finger; cranial skull; cervical neck; thoracic chest; vertebral vertebra spine;
    osseous bone; articular joint; vascular vessel; neural nerve; intestinal bowel; myocardial heart; vesical bladder;
    limb extremity; otic aural ear; ophthalmic ocular eye; multiple numerous;
    preterm premature; anal anus; ungual nail; aplasia agenesis absence; abnormality involvement;
    impairment impediment deficit"""
SIMILAR_WORDS = [group.split() for group in f"{_ALIKE};{_SIMILAR}".split(";")]
"""Words that may stand for each other, until an ontology's names show that it tells them apart."""
