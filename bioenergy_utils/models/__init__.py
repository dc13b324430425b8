"""The methods of the five papers, each a scikit-learn regressor."""

from ._base import Scaling
from .anfis import ANFIS
from .bagged_svr import BaggedSVR
from .elm import ELM
from .elman import ElmanNetwork
from .feedstock_gp import FeedstockGP
from .gmdh import GMDH
from .heating_value import HeatingValueModel
from .lssvr import LSSVR
from .m5 import M5Tree
from .momentum_grid import MomentumGrid
from .network import NeuralNetwork
from .rbf_network import RBFNetwork
from .response_surface import ResponseSurface
from .svr import DualSVR

__all__ = [
    "ANFIS",
    "ELM",
    "GMDH",
    "LSSVR",
    "BaggedSVR",
    "DualSVR",
    "ElmanNetwork",
    "FeedstockGP",
    "HeatingValueModel",
    "M5Tree",
    "MomentumGrid",
    "NeuralNetwork",
    "RBFNetwork",
    "ResponseSurface",
    "Scaling",
]
