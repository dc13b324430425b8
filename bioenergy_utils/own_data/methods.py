"""A methods paragraph for a paper, written from what was actually done."""

from importlib.metadata import version

from .. import metrics
from .candidates import GAUSSIAN_PROCESS
from .comparison import Comparison
from .task import QUESTIONS, gaps_in
from .tuning import FAR_BEHIND, INNER_FOLDS, KEPT_MODELS, KEPT_SETTINGS, SAMPLE_ROWS


def methods_paragraph(comparison: Comparison, level: float = 0.9) -> str:
    """Describe the data, the validation, the models and the intervals in one paragraph."""
    task = comparison.task
    rmse, r2 = metrics.scores(task.y, comparison.averaged, ["RMSE", "R2"]).values()
    sentences = [
        f"The data ({task.label}) had {len(task.y)} usable runs. The number of feedstocks was "
        f"{task.feedstocks.max() + 1}, and the number of different settings was "
        f"{task.settings.max() + 1}.",
        f"We predicted {task.y.name} from {', '.join(task.X)}.",
    ]
    if gaps := int(gaps_in(task.X).to_numpy().sum()):
        sentences.append(
            f"Missing input values ({gaps}) were replaced by the median of the training rows and "
            "marked by an indicator, inside each fold."
        )
    sentences += [
        f"The models were: {', '.join(comparison.held_out)}.",
        f"They were scored for {QUESTIONS[task.question]}, by {len(task.folds)}-fold "
        f"cross-validation that held out whole {task.held_out_whole}.",
        "Scaling and hyperparameters were chosen on the training rows alone, with up to "
        f"{INNER_FOLDS} inner folds of the same kind.",
    ]
    if len(comparison.predictor.weights) > 1:
        sentences.append(
            "The best three models on those inner folds were averaged, with weights in proportion "
            "to the inverse fourth power of their mean squared errors."
        )
    if comparison.screened:
        sentences.append(
            f"To save time, every model was first ranked on those inner folds with {SAMPLE_ROWS} "
            f"training rows. The slow models ({', '.join(comparison.screened)}) were tuned on all "
            f"the training rows, with their best {KEPT_SETTINGS} sets of hyperparameters, only if "
            f"they were among the best {KEPT_MODELS} and had at most {FAR_BEHIND} times the lowest "
            "RMSE. Otherwise they kept their best hyperparameters from the sample, and had no part "
            "in the average."
        )
    errors = "the held-out errors"
    if GAUSSIAN_PROCESS in comparison.finals:
        errors += ", each divided by the standard deviation of a Gaussian process"
    sentences += [
        f"With every such choice made inside each fold, the held-out RMSE was {rmse:.3g} and R² "
        f"was {r2:.2f}.",
        f"The final model was fitted to all the runs: {comparison.predictor_name}.",
        f"Prediction intervals at the {100 * level:g} % level came from the quantile of {errors}.",
        *task.warnings(),
        f"We used bioenergy-utils {version('bioenergy-utils')} and scikit-learn "
        f"{version('scikit-learn')}.",
    ]
    return " ".join(sentences)
