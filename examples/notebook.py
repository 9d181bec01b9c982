# %% [markdown]
# # Headstart from a notebook
# Run it cell by cell, or as `python examples/notebook.py`. It writes to the current folder.

# %%
from pathlib import Path

from matplotlib.figure import Figure

import headstart

conf = Path(globals().get("__file__", "notebook.py")).parent / "conf"
river = [f"--config-dir={conf}", "domain=river", "replicates=10", "learner.step_size=0.5"]
river += ["source.tasks=2", "source.transitions=0", "figures=false", "tracking=false"]

# %% [markdown]
# `run` takes what the command line takes. A sweep needs no -m.

# %%
sweep = ["transfer_method=advice", "transfer_method.trust=0.2,0.8"]
results = headstart.run([*river, *sweep, "name=trust"])
print(results.summary[["arm", "time_to_threshold", "jumpstart"]])

# %% [markdown]
# Results come back by name, as DataFrames, to plot as you like.

# %%
episodes = headstart.load("trust").episodes
means = episodes.pivot_table(index="episode", columns="arm", values="return")
figure = Figure(layout="constrained")
means.head(100).plot(ax=figure.add_subplot(), ylabel="Return")
figure.savefig("trust.png")

# %% [markdown]
# A class defined here needs no YAML file: name it as the `_target_`. Its results are computed
# again whenever you change its code.


# %%
class Pessimism(headstart.Prior):
    value: float

    def initialise(self, function):
        function.weights[:] = self.value


class StartLow(headstart.TransferMethod):
    """Q starts at the mean return of the sources' last episodes."""

    def prior(self, context):
        returns = [source.experience.episodes["return"][-50:].mean() for source in context.sources]
        return Pessimism(value=sum(returns) / len(returns))


low = headstart.run([*river, "transfer_method._target_=__main__.StartLow"])
print(low.comparisons[["arm", "metric", "difference", "verdict"]])
