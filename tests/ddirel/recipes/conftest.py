import hashlib

import pytest

import ontoembed

TEMPLATES = """# ddirel sentence templates
$ABS drug = aspirin | warfarin | digoxin | morphine | heparin | codeine | ibuprofen | atenolol
copies = 40
mechanism A>B increase :: $A raises the level of $B {2|3}-fold.
mechanism B>A decrease :: The level of $A treats $B.
no mechanism A>B :: Unlike the level of $A, $B is not.
advise A-B :: Avoid $A with $B.
- :: We compared $A and $B.
subject = yes
advise A-S :: Avoid $A {1|2|3}.
- :: We compared $A {1|2|3}.
"""


@pytest.fixture(scope="session")
def write_recipe(encoder):
    """Write a recipe with one pinned corpus, and that corpus under data/. Returns the recipe's path."""

    def write(folder, url="http://127.0.0.1:9/sentences.txt", training=""):
        (folder / "data").mkdir()
        (folder / "data" / "sentences.txt").write_bytes(TEMPLATES.encode())
        (folder / "own.toml").write_text(
            f"""
            ontology = ['random:{ontoembed.EXAMPLE},dim=8']
            [training]
            precision = "fp32"
            {training}
            [[corpus]]
            title = "Our sentences"
            licence = "CC0"
            path = "sentences.txt"
            url = "{url}"
            sha256 = "{hashlib.sha256(TEMPLATES.encode()).hexdigest()}"
            exhaustive = true
            held_out = 0.2
            """
        )
        return folder / "own.toml"

    return write
