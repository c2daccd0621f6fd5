def test_counts_the_boundaries_of_the_hypothesis(score, document_of):
    assert score("boundaries", [2], [1, 3, 4], document_of([1] * 5)) == 3
    assert score("boundaries", [], [], document_of([1])) == 0
