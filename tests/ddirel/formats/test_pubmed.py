import pytest
from hypothesis import given
from hypothesis import strategies as st

from ddirel import read_corpus
from ontoembed import InputError


def article(pmid, version, title):
    return (
        f'<PubmedArticle>\n<MedlineCitation Status="MEDLINE"><PMID Version="{version}">{pmid}</PMID><Article>'
        f"<ArticleTitle>{title}</ArticleTitle></Article><CommentsCorrectionsList><CommentsCorrections>"
        '<PMID Version="1">1</PMID></CommentsCorrections></CommentsCorrectionsList></MedlineCitation></PubmedArticle>'
    )


def test_books_and_articles_without_an_abstract_are_read_and_translations_are_not(write):
    book = (
        "<PubmedBookArticle><BookDocument><PMID Version='1'>{}</PMID><Book><BookTitle>Drugs</BookTitle></Book>{}"
        "<Abstract><AbstractText>Use <i>care</i>.<!-- sic --></AbstractText><CopyrightInformation>Ours"
        "</CopyrightInformation></Abstract></BookDocument></PubmedBookArticle>"
    )
    translated = article(3, 1, "[A title].").replace(
        "</Article>", "</Article><OtherAbstract><AbstractText>Ein Text.</AbstractText></OtherAbstract>"
    )
    records = book.format(1, "") + book.format(2, "<ArticleTitle>Lithium</ArticleTitle>") + translated
    path = write("a.xml", f"<PubmedArticleSet>{records}{article(4, 1, '')}</PubmedArticleSet>")
    assert [d.text for d in read_corpus(path)] == ["Drugs Use care.", "Lithium Use care.", "[A title].", ""]


RECORDS = st.lists(st.tuples(st.integers(1, 4), st.integers(1, 2)), max_size=4)


@given(files=st.lists(st.tuples(RECORDS, RECORDS), min_size=1, max_size=3), block=st.integers(1, 300))
def test_a_citation_is_read_once_in_its_latest_form_unless_it_is_deleted(tmp_path_factory, files, block):
    folder, latest = tmp_path_factory.mktemp("pubmed"), {}
    for number, (articles, deletions) in enumerate(files):
        titled = [(*record, f"File {number} row {row}") for row, record in enumerate(articles)]
        deleted = "".join(f'<PMID Version="{version}">{pmid}</PMID>\n' for pmid, version in deletions)
        content = "".join(article(*record) for record in titled) + f"<DeleteCitation>{deleted}</DeleteCitation>"
        (folder / f"{number}.xml").write_text(f"<PubmedArticleSet>{content}</PubmedArticleSet>")
        for pmid, version, title in [*titled, *((*record, None) for record in deletions)]:
            if version >= latest.get(pmid, (0,))[0]:
                latest[pmid] = version, title
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ddirel.formats.pubmed._BLOCK_BYTES", block)
        documents = sorted((int(document.id), document.text) for document in read_corpus(folder))
    assert documents == sorted((pmid, title) for pmid, (_, title) in latest.items() if title)


def test_an_entity_cannot_bring_in_another_file(write):
    declaration = f'<!DOCTYPE PubmedArticleSet [<!ENTITY x SYSTEM "{write("other.txt", "private").as_uri()}">]>'
    with pytest.raises(InputError, match="not well-formed"):
        list(read_corpus(write("a.xml", f"{declaration}<PubmedArticleSet>{article(1, 1, '&x;')}</PubmedArticleSet>")))


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<i>Hypericum</i> and K<sub>1</sub>, Ca<sup>2+</sup>", "Hypericum and K1, Ca2+"),
        ("3 x 10<sup>6</sup> or 10<sup>-3</sup> in 2 m<sup>2</sup>", "3 x 10^6 or 10^-3 in 2 m2"),
        ("With warfarin<sup>3,4</sup> it rose.", "With warfarin[3,4] it rose."),
        (
            'The <m:math xmlns:m="urn:m">\n <m:msub>\n <m:mi>C</m:mi>\n <m:mi>max</m:mi>\n </m:msub>\n</m:math> rose.',
            "The Cmax rose.",
        ),
    ],
)
def test_inline_markup_neither_cuts_nor_fuses_the_text(write, markup, text):
    [document] = read_corpus(write("a.xml", f"<PubmedArticleSet>{article(7, 1, markup)}</PubmedArticleSet>"))
    assert document.text == text
    assert len(document.sentences) == 1


@pytest.mark.parametrize(
    "content", [f"<PubmedArticleSet>{article(7, 1, 'A.')}</PubmedArticleSet>", "PMID- 7\nTI  - A."]
)
def test_an_article_has_its_address(write, content):
    [document] = read_corpus(write("a", content))
    assert document.url == "https://pubmed.ncbi.nlm.nih.gov/7/"
