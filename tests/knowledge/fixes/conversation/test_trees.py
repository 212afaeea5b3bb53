import numpy as np

from knowledge.fixes.conversation.trees import Forest, StoredForest


def test_each_row_gets_the_sum_of_its_leaves():
    stored = StoredForest(
        features=[[0, 1, 1], [1, 0, 0]],
        thresholds=[[0.5, 0.5, 2.0], [0.5, 0.5, 0.5]],
        leaves=[[1, 2, 3, 4], [10, 20, 30, 40]],
    )
    table = np.array([[0, 0], [0.5, 1], [1, 0], [1, 3]], dtype=np.float32)
    assert Forest(stored).predict(table).tolist() == [11, 32, 23, 44]
