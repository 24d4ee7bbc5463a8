import gzip

import pytest

from ddirel.knowledge.drugs.files import CLASSES, DESCRIPTORS, DRUGBANK, SUPPLEMENTS

# A few made-up rows in the layout of each vocabulary.
TABLES = {
    DRUGBANK: """DrugBank ID,Accession Numbers,Common name,CAS,UNII,Synonyms,Standard InChI Key
DB00001,,Acetylsalicylic acid,,,Aspirin | ASA,
DB00002,,Nicardipine,,,Nicardipino | twofold name,
DB00003,,Atorvastatin,,,twofold name,
DB00004,,Ketoconazole,,,,
DB00005,,Fluoxetine,,,,
DB00006,,Ampicillin,,,,
DB00007,,Amoxicillin,,,,
DB00008,,Dabigatran,,,,
DB00009,,Dabigatran etexilate,,,,
DB00010,,Potassium,,,,
DB00011,,Potassium chloride,,,,
DB00012,,Creatinine,,,,
DB00013,,Dopamine,,,,
DB00014,,Ritonavir,,,,
DB00015,,Nirmatrelvir,,,,
DB00016,,Novatinib,,,,
DB00017,EXPT00001,Carbene,,,,
DB00018,,Tetracycline,,,,
DB00019,,Dithiopyr,,,Dimension,
DB10500,,Rabbit,,,,
""",
    CLASSES: """drugbank_id\tdrugbank_name\tclass_id\tclass_name
DB00004\tKetoconazole\tN0000000001\tCytochrome P450 3A4 Inhibitors
DB00002\tNicardipine\tD000010\tVasodilator Agents
""",
    DESCRIPTORS: """D000001\tAzoles\tAzole\tD03.383.129\t
D000002\tAtorvastatin\t\tD03.383.129.075\t
D000003\tPenicillins\t\tD02.065\t
D000004\tAmpicillin\t\tD02.065.100\t
D000005\tAmoxicillin\t\tD02.065.100.050\t
D000006\tHeLa Cells\t\tA11.251.210.400\t
D000007\tInterleukin-6\tIL-6\tD12.776.467\t
D000011\tTetracyclines\tTetracycline\tD04.615\t
D000012\tFluoxetine Hydrochloride\t\tD02.092\t
D000008\tAbdomen\t\tA01.923\t
D000009\tCardiovascular Agents\t\tD27.505.954\t
D000010\tVasodilator Agents\tVasodilators\tD27.505.954.918\t
""",
    SUPPLEMENTS: """C000001\tnorfluoxetine\t\tD005473
C000002\tCYP3A4 protein, human\t\tD051544
C000003\tobscure protein, Drosophila\t\tD029721
""",
}


@pytest.fixture(scope="session")
def vocabularies(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vocabularies")
    for file, table in TABLES.items():
        (folder / file.path).parent.mkdir(exist_ok=True)
        (folder / file.path).write_bytes(gzip.compress(table.encode(), mtime=0))
    return folder
