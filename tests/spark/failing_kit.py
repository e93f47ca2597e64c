import pyarrow as pa

from srl_spark.schema import SRL


class FailingKit:
    """The real labeler, but the text "fail" gets an internal error, which no real text is known to cause."""

    def __init__(self, kit):
        self.kit, self.model_ids, self.fingerprint = kit, kit.model_ids, kit.fingerprint

    def open(self):
        self.labeler = self.kit.open()
        return self

    def label_counted(self, texts):
        labels, words = self.labeler.label_counted(texts)
        failed = {"error": {"code": "internal", "message": "made up"}}
        pairs = zip(texts.to_pylist(), labels.to_pylist(), strict=True)
        return pa.array([failed if text == "fail" else label for text, label in pairs], SRL), words
