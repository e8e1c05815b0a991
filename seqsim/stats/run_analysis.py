"""The former name of `seqsim.report.run.analysis`."""

from seqsim.report.run.analysis import RunAnalysis, analyse_run

__all__ = ["RunAnalysis", "analyse_run"]
