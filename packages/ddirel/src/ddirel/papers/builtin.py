"""Registers the papers' models. Their code is imported only when one is used."""

from ddirel.hooks import Model, hookimpl
from ddirel.papers import settings


@hookimpl
def ddirel_models() -> list[Model]:
    return [
        Model("zhang", "Zhang's hierarchical RNN", "ddirel.papers.networks.zhang:Zhang", settings.ZhangSettings),
        Model(
            "bo-lstm",
            "LSTMs over the dependency path and ancestors",
            "ddirel.papers.networks.bo_lstm:BoLstm",
            settings.BoLstmSettings,
        ),
        Model(
            "bow",
            "An SVM on the counts of the words between",
            "ddirel.papers.context.words:BagOfWords",
            settings.ContextSettings,
        ),
        Model(
            "word-average",
            "An SVM on their mean word vector",
            "ddirel.papers.context.words:WordAverage",
            settings.WordAverageSettings,
        ),
        Model(
            "sentence-vector",
            "An SVM on the mean vector of those words and their bigrams",
            "ddirel.papers.context.words:SentenceVector",
            settings.SentenceVectorSettings,
        ),
        Model(
            "cnn",
            "An SVM on what a CNN makes of the words between",
            "ddirel.papers.context.trained:Cnn",
            settings.CnnSettings,
        ),
        Model(
            "rnn",
            "An SVM on what an LSTM makes of the words between",
            "ddirel.papers.context.trained:Rnn",
            settings.RnnSettings,
        ),
        Model(
            "frozen-bert",
            "An SVM on an untuned encoder's mean vector of the words between",
            "ddirel.papers.context.bert:FrozenBert",
            settings.FrozenBertSettings,
            resources="ddirel.nn.resources:encoder_files",
        ),
    ]
