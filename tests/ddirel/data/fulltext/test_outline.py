import pytest
from lxml import etree

from ddirel.data.fulltext.drug_labels import label_names
from ddirel.data.fulltext.outline import Outline


def sentences(markup, heading=""):
    outline = Outline()
    with outline.section(heading):
        outline.add_content(etree.fromstring(f"<text>{markup}</text>"))
    document = outline.document("d")
    return [document.text[sentence.start : sentence.end] for sentence in document.sentences]


def table(*rows):
    """Each row is its cells, parted by bars. A cell may start with its attributes and a `>`."""
    cells = [[f"<td {cell}</td>" if ">" in cell else f"<td>{cell}</td>" for cell in row.split("|")] for row in rows]
    return "".join(f"<tr>{''.join(row)}</tr>" for row in cells)


def test_a_row_is_one_sentence_with_its_caption_and_stacked_headings():
    head = table('rowspan="2">Drug|colspan="2">Toyamide', "AUC|Cmax")
    body = table("Mockarin 5 mg. Daily|↑ 3 fold|↔")
    assert sentences(f"<table><caption>Table 3. Effects</caption><thead>{head}</thead>{body}</table>") == [
        "Effects: Drug: Mockarin 5 mg. Daily | Toyamide AUC: increased 3 fold | Toyamide Cmax: unchanged."
    ]


def test_a_cell_over_several_rows_is_in_each_and_plain_cells_may_be_headings():
    rows = table("Class|Drug", 'rowspan="2">Azoles|Ketozole', "Itrazole", "Statins|Zorvastatin")
    assert sentences(f"<table><tbody>{rows}</tbody></table>") == [
        "Class: Azoles | Drug: Ketozole.",
        "Class: Azoles | Drug: Itrazole.",
        "Class: Statins | Drug: Zorvastatin.",
    ]


def test_a_row_across_the_table_leads_the_rows_below_it():
    rows = table('colspan="2">Azoles', "Clinical Impact:|It rises.", 'colspan="2">Statins', "Examples:|zorvastatin")
    assert sentences(f"<table>{rows}</table>") == [
        "Azoles",
        "Azoles: Clinical Impact: It rises.",
        "Statins",
        "Statins: Examples: zorvastatin.",
    ]


def test_a_first_row_of_data_is_no_heading():
    rows = table("Warfarin|Monitor the INR", "Digoxin|Halve the dose")
    assert sentences(f"<table>{rows}</table>") == ["Warfarin | Monitor the INR.", "Digoxin | Halve the dose."]


def test_repeated_cells_cannot_blow_up_the_text():
    tall = "|".join([f'rowspan="9999">{"a" * 300}'] * 9)
    with pytest.raises(ValueError, match="grows over 300 times"):
        sentences(f"<table>{table(tall, *['b'] * 5000)}</table>")


def test_huge_spans_cost_nothing():
    rows = table('colspan="999999999" rowspan="999999999">a|b', "c")
    assert len(sentences(f"<table>{rows}</table>")) == 2


@pytest.mark.parametrize(
    ("heading", "before", "item", "expected"),
    [
        ("", "<paragraph>Beware. Avoid:</paragraph>", "azoles. They harm.", ["Avoid: azoles.", "They harm."]),
        ("", "<paragraph>Avoid:</paragraph>", "<caption>•</caption><paragraph>azoles</paragraph>", ["Avoid: azoles"]),
        ("", "<paragraph>Beware.</paragraph>", "Avoid azoles.", ["Avoid azoles."]),
        ("Do not use", "", "with azoles", ["Do not use: with azoles"]),
        ("7 INTERACTIONS", "", "Avoid azoles.", ["Avoid azoles."]),
        ("Avoid", "", "azoles:<list><item>ketozole</item></list>", ["Avoid: azoles:", "Avoid: azoles: ketozole"]),
    ],
)
def test_each_item_of_a_list_keeps_its_lead_in(heading, before, item, expected):
    items = f"<item>{item}</item>" * 2
    assert sentences(f"{before}<list>{items}</list>", heading)[-2 * len(expected) :] == expected * 2


def test_a_paragraph_that_goes_on_from_its_heading_is_joined_to_it():
    assert (
        sentences("<paragraph>taking sedatives.</paragraph>", "Ask if you are")[1] == "Ask if you are taking sedatives."
    )


@pytest.mark.parametrize(
    ("brand", "generic", "subject"),
    [
        ("Toyor", "Toyamide HCl, Mockarin Sodium", "toyamide and mockarin"),
        ("Toyor", "potassium citrate", "potassium citrate"),
        ("Toyor", "", "Toyor"),
    ],
)
def test_a_labels_subject_is_its_ingredients_without_their_salts(brand, generic, subject):
    assert label_names(brand, generic)[0] == subject
