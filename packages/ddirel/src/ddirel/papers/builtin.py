"""Registers the papers' models. Their code is imported only when one is used."""

from ddirel.hooks import Model, hookimpl
from ddirel.papers import settings

_MODELS = {
    "zhang": ("Zhang's hierarchical RNN", "networks.zhang:Zhang", settings.ZhangSettings),
    "bo-lstm": ("LSTMs over the dependency path and ancestors", "networks.bo_lstm:BoLstm", settings.BoLstmSettings),
    "bow": ("An SVM on the counts of the words between", "context.words:BagOfWords", settings.ContextSettings),
    "word-average": ("An SVM on their mean word vector", "context.words:WordAverage", settings.WordAverageSettings),
    "sentence-vector": (
        "An SVM on the mean vector of those words and their bigrams",
        "context.words:SentenceVector",
        settings.SentenceVectorSettings,
    ),
    "cnn": ("An SVM on what a CNN makes of the words between", "context.trained:Cnn", settings.CnnSettings),
    "rnn": ("An SVM on what an LSTM makes of the words between", "context.trained:Rnn", settings.RnnSettings),
    "frozen-bert": (
        "An SVM on an untuned encoder's mean vector of the words between",
        "context.bert:FrozenBert",
        settings.FrozenBertSettings,
    ),
}


@hookimpl
def ddirel_models() -> list[Model]:
    return [Model(name, summary, f"{__package__}.{code}", own) for name, (summary, code, own) in _MODELS.items()]
