"""Your own Hydra application, with Headstart's config groups beside its own keys.

python examples/hydra_app/experiment.py domain=beacon boldness=0.05
"""

import hydra
from omegaconf import DictConfig

import headstart


# On Hydra 1.4, leave out `version_base`.
@hydra.main(config_path=".", config_name="config", version_base="1.3")
def main(cfg: DictConfig) -> None:
    task = hydra.utils.instantiate(cfg.domain)
    print(f"{cfg.note}: {type(task).__name__}, with step size {cfg.learner.step_size}")
    results = headstart.run(cfg)  # runs scratch too, on the same tasks and seeds
    print(results.summary[["arm", "total_reward"]])


if __name__ == "__main__":
    main()
