from curator_app.locations import shipped_manual
from curator_app.review.manual import Manual, Page


def test_each_link_to_a_heading_of_the_shipped_manual_finds_it():
    manual = Manual(shipped_manual())
    pages = [manual.page(entry.place.page) for entry in manual.contents]
    places = {place for page in pages for link in page.links if (place := page.place_of(link))}
    assert len(places) > len(pages) > 10
    lost = [
        place
        for place in places
        if place.anchor and f'<a name="{place.anchor}">' not in manual.page(place.page).html
    ]
    assert lost == []


def test_a_link_to_the_source_is_plain_text_and_markup_stays_text(tmp_path):
    (tmp_path / "a.md").write_text("# A\n\n[code](x.py), [here](#a), <b>c</b>\n\n# A\n")
    html = Page(tmp_path / "a.md").html
    assert '<p>code, <a href="#a">here</a>, &lt;b&gt;c&lt;/b&gt;</p>' in html
    assert '<a name="a-1">' in html


def test_a_search_puts_headings_first(tmp_path):
    text = "# One\n\nYou can undo\nit.\n\n## Undo\n\nPress it.\n\n## Other\n\nNothing.\n"
    (tmp_path / "README.md").write_text(text)
    assert [hit.title for hit in Manual(tmp_path).search("UNDO")] == ["Undo", "One"]
