from curator_app.gui.ontology.tree import MOST_LEVELS, MOST_SIBLINGS, ConceptTree
from curator_app.ontology import open_ontology


def items(item):
    children = [item.child(number) for number in range(item.childCount())]
    return children + [below for child in children for below in items(child)]


def test_a_wide_level_opens_in_ranges_and_only_where_it_is_looked_at(qtbot, tmp_path):
    terms = "".join(f"\n[Term]\nid: T:{n}\nname: kind {n:04}\nis_a: T:top\n" for n in range(3000))
    path = tmp_path / "wide.obo"
    path.write_text(f"format-version: 1.2\n\n[Term]\nid: T:top\nname: top\n{terms}")
    tree = ConceptTree()
    qtbot.addWidget(tree)
    tree.show_ontology(open_ontology(path))
    assert len(items(tree.invisibleRootItem())) == 1 + 3000 // MOST_SIBLINGS

    with qtbot.waitSignal(tree.concept_highlighted) as highlighted:
        tree.reveal("T:2345")
    assert highlighted.args == ["T:2345"]
    assert tree.currentItem().parent().text(0) == "kind 2200 … kind 2399"
    assert len(items(tree.invisibleRootItem())) == 1 + 3000 // MOST_SIBLINGS + MOST_SIBLINGS


def test_a_taxon_shows_its_rank_and_its_place_in_the_tree(user):
    user.go("Vibrio cholerae")
    choices = user.review.choices.list
    assert "species" in choices.describe(choices.highlighted)
    assert "in Vibrio ‹ Vibrionaceae" in choices.describe(choices.highlighted)
    user.press("G")
    browser = user.workspace.ontology.browser
    assert browser.tree.currentItem().text(0) == "Vibrio cholerae"

    user.press("/")
    user.type("9606")
    user.until(lambda: not browser.search.searching)
    assert browser.tree.currentItem().text(0) == "Homo sapiens"
    assert "Hominidae" in browser.details.toPlainText()

    tree = browser.tree
    assert tree.visualRect(tree.currentIndex()).left() <= MOST_LEVELS * tree.indentation()
    user.press("Return", *["Left"] * 70)
    assert (tree.currentItem().text(0), tree.rootIndex().isValid()) == ("root", False)


def test_a_concept_found_in_the_tree_is_accepted_only_in_the_review(user):
    user.go("tremor")
    user.press("G", "Esc")
    assert user.review.isVisible()
    user.press("G", "Left")
    parent = user.workspace.ontology.browser.concept
    user.hold("Return")
    assert (user.review.isVisible(), user.saved()) == (True, [])
    user.press("Return")
    assert user.saved("tremor")[0].concepts == (parent,)


def test_from_a_concept_to_its_mentions(user):
    user.go("tremor")
    user.press("Return", "K", "G")
    user.click("Show its mentions")
    assert [row.text for row in user.review.queue.list.rows] == ["tremor"]
