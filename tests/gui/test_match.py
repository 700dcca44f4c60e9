def matches(user, text="Wilson disease"):
    return {link.match for state in user.saved(text) for link in state.links}


def test_the_key_goes_through_the_matches_and_decides_nothing(user):
    box, shown = user.review.choices.match.box, []
    for _ in range(5):
        user.press("B")
        shown.append(box.currentText().split()[0])
    assert shown == ["broad", "close", "narrow", "related", "exact"]
    assert not user.saved()


def test_the_match_holds_for_one_accept_and_can_be_changed(user):
    user.press("B", "Return")
    assert matches(user) == {"broad"}
    assert "disease (broad match)" in user.status
    assert user.review.queue.list.rows[0].meaning == "→ disease (broad match)"
    assert user.review.choices.match.box.currentText() == "exact match"
    user.press("K")
    assert user.review.contexts.here.labels == ("disease (broad match)",)
    user.press("Return", "K")
    assert matches(user) == {"broad"}
    user.press("B", "Return")
    assert matches(user) == {"close"}
    user.press("Ctrl+Z")
    assert matches(user) == {"broad"}


def test_the_rest_of_a_text_gets_the_match_that_it_already_has(user):
    user.press("O", "B", "Return")
    assert len(user.saved()) == 1
    assert user.review.choices.match.box.currentText() == "broad match"
    user.press("Return")
    assert len(user.saved()) > 1
    assert matches(user) == {"broad"}


def test_each_added_concept_has_its_own_match_in_the_documents_tab(user):
    user.press("Ctrl+D")
    user.settle()
    user.press("B", "+", "2")
    assert [link.match for link in user.saved()[0].links] == ["broad", "exact"]
