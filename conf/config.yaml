# The config of the `headstart` command. Its groups and keys are in headstart.yaml.
defaults:
  - headstart
  - _self_

hydra:
  job:
    name: headstart
  run:
    dir: ${output_dir}/hydra/${now:%Y-%m-%d_%H-%M-%S_%f}
  sweep:
    dir: ${output_dir}/hydra/${now:%Y-%m-%d_%H-%M-%S_%f}
  job_logging:
    formatters:
      bare:
        format: "%(message)s"
    handlers:
      console:
        level: WARNING
        formatter: bare
        stream: ext://sys.stderr
  help:
    app_name: headstart
    template: |
      Does what an agent learned elsewhere make it learn this task faster?

        headstart [GROUP=OPTION ...] [KEY=VALUE ...]   transfer beside scratch
        headstart -m KEY=A,B ...                       a sweep, compared in one table
        headstart study=NAME                           a named sweep, with figures and claims
        headstart --cfg job ...                        every key, with the value it would have

        headstart list           every option of every group
        headstart report [NAME]  figures and tables again, without training
        headstart ui [NAME]      browse the runs in MLflow
        headstart import ...     compare the curves that another program logged
      headstart check ...      test your own domain or method, found through --config-dir
        headstart tune ...       tune each arm with equal effort, and write them as a study
        headstart similarity ... rank candidate sources from a small sample of the target

      == Config groups ==

      $APP_CONFIG_GROUPS
      ${hydra.help.footer}
