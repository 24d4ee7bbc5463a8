"""The page of pairs, in a real browser."""

import csv
import shutil
from dataclasses import replace

import pytest

import ddirel
from ddirel import Mention, Relation, read_corpus, write_corpus

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def tab(browser):
    """One tab for all tests, since a new one takes longer than a test."""
    page = browser.new_context(offline=True).new_page()
    page.set_default_timeout(20_000)
    page.problems = []
    page.on("pageerror", lambda error: page.problems.append(error))
    page.on("dialog", lambda dialog: page.problems.append(dialog.message))
    page.on("request", lambda request: request.url.startswith("file:") or page.problems.append(request.url))
    return page


@pytest.fixture
def show(tab, example_knowledge, tmp_path):
    """Opens the page of some documents, or of an answer. An error, a dialog or a request fails the test."""

    def open_page(results, width=1200):
        if isinstance(results, ddirel.Answer):
            results.save(tmp_path / "pairs.html")
        else:
            write_corpus(results, tmp_path / "pairs.html", knowledge=example_knowledge)
        tab.set_viewport_size({"width": width, "height": 900})
        tab.goto((tmp_path / "pairs.html").as_uri())
        return tab

    tab.problems.clear()
    yield open_page
    tab.evaluate("localStorage.clear()")
    assert not tab.problems


def findings(page):
    return page.locator(".toggle").evaluate_all("toggles => toggles.map(toggle => toggle.ariaLabel)")


def search(page, text):
    page.fill("#search", text)
    return findings(page)


def save(page, control, folder):
    with page.expect_download() as download:
        page.click(control)
    download.value.save_as(folder / download.value.suggested_filename)
    return folder / download.value.suggested_filename


FLUCONAZOLE, RIFAMPICIN = "fluconazole may raise warfarin", "rifampicin may lower warfarin"
ITRACONAZOLE, ATENOLOL = "itraconazole may raise simvastatin", "atenolol did not interact with warfarin"


def test_any_name_of_a_drug_finds_all_its_rows(show, predictions):
    page = show(predictions)
    for name in ("warfarin", "Coumadin", "drug:0048", "warf", "anticoagulants"):
        assert search(page, name) == [FLUCONAZOLE, RIFAMPICIN, ATENOLOL], name


def test_a_row_shows_the_label_the_id_and_what_the_text_said(show, predictions):
    page = show(predictions[3:4])
    assert page.inner_text("td.second").splitlines() == ["warfarin as COUMADIN", "DRUG:0048"]


def test_the_search_takes_whole_words(show, state):
    names = ["iron", "spironolactone", "iron sulfate", "vitamin D", "vitamin A", "vitamin D3", "ironwort"]
    page = show([state(name, f"[{name}] and [dapsone].") for name in names])
    assert search(page, "iron") == ["iron may interact with dapsone", "iron sulfate may interact with dapsone"]
    assert search(page, '"iron"') == ["iron may interact with dapsone"]
    assert search(page, "vitamin D") == ["vitamin D may interact with dapsone", "vitamin D3 may interact with dapsone"]


def test_two_names_give_their_pair(show, predictions):
    page = show(predictions)
    for separator in (", ", ",", " + ", "+", " and ", " with ", " "):
        assert search(page, f"warfarin{separator}rifampin") == [RIFAMPICIN], separator
    assert search(page, "statins + azole antifungals") == [ITRACONAZOLE]
    assert search(page, "azoles with statins") == [ITRACONAZOLE]
    assert search(page, "warfarin, simvastatin, rifampin, itraconazole") == [ITRACONAZOLE, RIFAMPICIN]
    assert search(page, "warfarin, xylophone") == []
    assert "Nothing here is called “xylophone”" in page.inner_text("#hint")


def test_a_name_may_hold_a_separator(show, state):
    names = ["1,25-dihydroxyvitamin D", "(+)-catechin", "sulfadoxine and pyrimethamine"]
    page = show([state(str(number), f"[{name}] or [zinc].") for number, name in enumerate(names)])
    for name in names:
        assert search(page, name) == [f"{name} may interact with zinc"]


def test_a_documents_id_finds_its_pairs(show, predictions):
    assert search(show(predictions), "4") == [RIFAMPICIN]


def test_a_probability_keeps_the_rows_that_show_it(show, predictions):
    page = show(predictions)
    page.fill("#least", "0.95")
    assert page.locator("td.probability").all_inner_texts() == ["0.97", "0.95"]


def test_each_filter_narrows_the_rows(show, predictions, write):
    page = show(ddirel.query(predictions, known=write("known.csv", "warfarin,rifampin\n")))
    for control, value, expected in [
        ("#type", "advise", [ITRACONAZOLE]),
        ("#change", "decrease", [RIFAMPICIN]),
        ("#support", "disputed", [FLUCONAZOLE]),
        ("#support", "denied", [ATENOLOL]),
        ("#known", "known", [RIFAMPICIN]),
    ]:
        page.select_option(control, value)
        assert findings(page) == expected
        page.click("#clear")
    assert page.locator(".pair .badge.new").count() == 5


def test_a_class_is_the_partners_once_a_drug_is_named(show, predictions):
    page = show(predictions)
    page.select_option("#class", label="azole antifungal (3)")
    assert len(findings(page)) == 3
    assert search(page, "itraconazole") == ["ketoconazole may interact with itraconazole"]


def test_the_role_is_that_of_the_drug_in_the_search(show, predictions):
    page = show(predictions)
    search(page, "warfarin")
    page.select_option("#role", "affected")
    assert findings(page) == [FLUCONAZOLE, RIFAMPICIN]
    page.select_option("#role", "acts")
    assert findings(page) == []


def test_each_drug_keeps_its_colour_in_every_sentence(show, predictions):
    page = show(predictions[:3])
    page.click(".toggle")
    assert page.locator("blockquote mark.head").all_inner_texts() == ["fluconazole"] * 3
    assert page.locator("blockquote mark.tail").all_inner_texts() == ["warfarin", "COUMADIN", "warfarin"]
    assert page.locator(".facts .verb").all_inner_texts()[-1] == "fluconazole did not affect warfarin"


def test_a_sentence_that_recurs_stands_once_with_a_link_to_each_source(show, state):
    urls = ["https://pubmed.ncbi.nlm.nih.gov/7/", "https://dailymed.nlm.nih.gov/dailymed/drugInfo.cfm?setid=8"]
    page = show([state(id, "[a] and [b].", url=url) for id, url in zip("78", urls, strict=True)])
    page.click(".toggle")
    assert page.locator("blockquote").count() == 1
    assert page.locator("a").all_inner_texts() == ["PubMed 7", "DailyMed 8"]
    assert [link.get_attribute("href") for link in page.locator("a").all()] == urls


@pytest.mark.parametrize("through_table", [False, True])
def test_users_text_stays_text(show, awkward, tmp_path, through_table):
    write_corpus(awkward, tmp_path / "found.tsv")
    page = show(ddirel.query(tmp_path / "found.tsv" if through_table else awkward))
    for toggle in page.locator(".toggle").all():
        toggle.click()
    assert page.locator("blockquote mark").all_inner_texts() == ["Aspirin", "Zeta", "@x", "-y"]
    assert "😀 <img src=x onerror=alert(1)> Aspirin &amp;" in page.inner_text("blockquote")
    assert page.locator("img, a, b").count() == 0


def test_a_header_sorts_and_a_second_click_reverses(show, predictions):
    page = show(predictions)
    page.click("th.first button")
    assert [finding[0] for finding in findings(page)] == list("afGikr")
    page.click("th.first button")
    assert [finding[0] for finding in findings(page)] == list("rkiGfa")
    page.click("th.probability button")
    assert page.locator("td.probability").all_inner_texts() == ["0.97", "0.95", "0.85", "0.70", "0.50", ""]


def test_controls_and_rows_agree_after_coming_back(show, predictions, write):
    page = show(predictions)
    search(page, "warfarin")
    page.select_option("#change", "decrease")
    page.goto(write("elsewhere.html", "<p>Elsewhere").as_uri())
    page.go_back()
    assert page.input_value("#search") == "warfarin"
    assert page.input_value("#change") == "decrease"
    assert findings(page) == [RIFAMPICIN]


def test_the_picture_parts_partners_by_role_and_leads_to_their_sentences(show, predictions):
    page = show(predictions)
    search(page, "warfarin")
    assert page.locator(".acting .partner-name").all_inner_texts() == ["fluconazole", "rifampicin"]
    assert page.locator(".affected .partner-name").all_inner_texts() == []
    assert page.locator(".without-role .partner-name").all_inner_texts() == ["atenolol"]
    page.click(".acting .partner.decrease")
    assert page.locator("blockquote").all_inner_texts() == [predictions[3].text]
    page.go_back()
    page.wait_for_selector("#partners")
    assert len(findings(page)) == 3


def test_a_partner_that_acts_both_ways_is_on_both_sides_of_the_picture(show, state):
    texts = ["[a] raises [b].", "[a] also raises [b].", "[b] raises [a]."]
    page = show([state(text, text, precipitant="head", change="increase") for text in texts])
    search(page, "b")
    assert page.get_attribute(".acting .partner", "title") == "a may raise b: 2 documents"
    assert page.get_attribute(".affected .partner", "title") == "b may raise a: 1 document"
    assert "also: b may raise a (1)" in page.inner_text("td.finding")


def test_the_keyboard_reaches_a_sentence_and_marks_it(show, predictions):
    page = show(predictions)
    page.keyboard.type("/warfarin")
    page.focus(".toggle")
    for key in ("ArrowDown", "Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    assert page.inner_text("blockquote") == predictions[3].text
    assert page.inner_text("#save-marks") == "Save 1 mark"


def test_nothing_is_wider_than_a_phone(show, predictions, state):
    page = show([*predictions, state("1" * 80, f"[{'long' * 30}] and [warfarin|drug|DRUG:0048].")], width=400)
    search(page, "warfarin")
    page.click("summary")
    for toggle in page.locator(".toggle").all():
        toggle.click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 400


def test_all_filtered_rows_are_saved_though_only_some_are_drawn(show, state, awkward, tmp_path):
    page = show([*awkward, *(state(str(number), f"[drug{number}] and [zinc].") for number in range(130))])
    assert len(search(page, "zinc")) == 100
    assert len(save(page, "#save-rows", tmp_path).read_text("utf-8-sig").splitlines()) == 131
    page.click("#more-rows")
    assert len(findings(page)) == 130
    search(page, "y")
    [row] = csv.DictReader(save(page, "#save-rows", tmp_path).read_text("utf-8-sig").splitlines())
    assert row["head"] == "'@x"
    assert row["best_document"] == "'=cmd()"
    assert row["best_sentence"] == awkward[1].text


def mark(page, text, verdict, reading=None):
    if not page.locator(".quote", has_text=text).count():
        for toggle in page.locator(".toggle[aria-expanded=false]").element_handles():
            toggle.click()
    quote = page.locator(".quote", has_text=text)
    quote.locator(f"button.{verdict}").click()
    if reading:
        quote.locator("select").select_option(label=reading)


def test_marks_outlast_the_visit_and_can_be_taken_back(show, predictions):
    page = show(predictions)
    mark(page, "Rifampin lowers", "wrong")
    page.reload()
    page.select_option("#marked", "wrong")
    assert findings(page) == [RIFAMPICIN]
    mark(page, "Rifampin lowers", "wrong")
    assert page.is_disabled("#save-marks")


def test_marks_become_a_corpus(show, predictions, annotate, state, tmp_path):
    label = annotate("label", "First. Avoid [rifabutin].")
    subject = Mention("S", ((7, 7),), "drug", "Zeta", implied=True)
    label = replace(label, relations=(Relation("R", "advise", subject, *label.mentions, 0.9),))
    page = show([*predictions, label, state("emoji", "Before. 😀 [a] beside [b].")])
    mark(page, "Exposure to", "right")
    mark(page, "left warfarin unchanged", "right")
    mark(page, "Rifampin lowers", "wrong", "warfarin may raise rifampicin")
    mark(page, "a beside b", "wrong")
    mark(page, "Avoid rifabutin", "right")
    right, denied, corrected, wrong, implied = read_corpus(save(page, "#save-marks", tmp_path))

    assert right.partial
    assert right.relations[0].head.text == "COUMADIN"
    assert right.relations[0].precipitant == "tail"
    assert right.relations[0].change == "increase"
    assert denied.relations[0].negated
    assert corrected.relations[0].precipitant == "tail"
    assert corrected.relations[0].change == "increase"
    assert [mention.text for mention in wrong.mentions] == ["a", "b"]
    assert wrong.relations == ()
    assert implied.subject == "Zeta"
    assert implied.relations[0].head.implied


def test_marks_on_relations_between_concepts_relate_concepts(show, abstracts, tmp_path):
    page = show(abstracts[:1])
    mark(page, "causes", "right")
    [document] = read_corpus(save(page, "#save-marks", tmp_path))
    assert document.relations[0].head == abstracts[0].relations[0].head
    assert document.relations[0].tail == abstracts[0].relations[0].tail


def test_a_model_learns_from_marks(show, run, model, unseen, tmp_path):
    before = ddirel.load(model).predict(unseen)
    page = show(before)
    for toggle in page.locator(".toggle").element_handles():
        toggle.click()
    for quote in page.locator(".quote").all():
        quote.locator("button.wrong" if "Avoid" in quote.inner_text() else "button.right").dispatch_event("click")
    marks = save(page, "#save-marks", tmp_path)
    assert run("train", marks, "--from", model, "--epochs", 10, "-o", tmp_path / "new").exit_code == 0

    def count(documents, type):
        return sum(relation.type == type for document in documents for relation in document.relations)

    after = ddirel.load(tmp_path / "new").predict(unseen)
    assert count(after, "advise") < count(before, "advise")
    assert count(after, "mechanism") > 0


def test_a_page_says_what_it_leaves_out(show, state, monkeypatch):
    monkeypatch.setattr("ddirel.results.page.MOST_PAIRS", 1)
    monkeypatch.setattr("ddirel.results.page.MOST_STATEMENTS", 1)
    supporting = [state(str(number), f"[a] and [b], case {number}.") for number in range(5)]
    page = show([*supporting, state("5", "[a] but not [b].", 0.5, negated=True), state("6", "[c] and [d].")])
    page.click(".toggle")
    assert "1 best attested of 2 pairs" in page.inner_text("body")
    assert page.locator("blockquote").all_inner_texts()[3:] == ["a but not b."]
    assert "Left out: 2" in page.inner_text(".evidence")
