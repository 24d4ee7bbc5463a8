from ddirel import read_corpus

ARTICLE = """<article><front><article-meta><article-id pub-id-type="pmc">12</article-id>
<title-group><article-title>On <italic>toyamide</italic></article-title></title-group>
<abstract><p>It rose.</p></abstract></article-meta></front>
<body><sec><title>Results</title><p>Mockarin<xref ref-type="bibr">3</xref> raised it.<fig><label>Fig. 1</label>
<caption><p>Levels.</p></caption></fig></p>
<sec><title>Doses</title><table-wrap><label>Table 1</label><caption><p>Exposure. Means are given.</p></caption>
<table><thead><tr><th>Drug</th><th>Change<xref ref-type="table-fn"><sup>a</sup></xref></th></tr></thead>
<tbody><tr><td>Mockarin</td><td>2-fold</td></tr></tbody></table>
<table-wrap-foot><fn><label>a</label><p>In AUC.</p></fn></table-wrap-foot></table-wrap></sec></sec></body>
<back><ref-list><ref>Aspirin and warfarin.</ref></ref-list></back></article>"""


def test_an_article_has_its_sections_figures_and_tables_and_no_references(write, sentences):
    [document] = read_corpus(write("a.nxml", f'<!DOCTYPE article PUBLIC "-//NLM//DTD" "jats.dtd">\n{ARTICLE}'))
    assert sentences(document) == [
        "On toyamide",
        "It rose.",
        "Results",
        "Mockarin[3] raised it.",
        "Levels.",
        "Doses",
        "Exposure: Drug: Mockarin | Change[a]: 2-fold.",
        "Means are given.",
        "In AUC.",
    ]
    assert [section.title for section in document.sections] == ["Title", "Abstract", "Results", "Results: Doses"]
    assert document.url == "https://pmc.ncbi.nlm.nih.gov/articles/PMC12/"


def test_a_set_holds_several_articles(write):
    content = f"<pmc-articleset>{ARTICLE}{ARTICLE.replace('>12<', '>PMC13<')}</pmc-articleset>"
    assert [document.id for document in read_corpus(write("a.xml", content))] == ["PMC12", "PMC13"]
