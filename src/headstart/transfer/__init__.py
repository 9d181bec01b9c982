"""Transfer methods: each turns source experience and a mapping into a prior."""
