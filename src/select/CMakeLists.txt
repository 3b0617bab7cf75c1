reconciler_module(select ROW 1 USES base)
