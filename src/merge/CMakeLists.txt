reconciler_module(merge ROW 2 USES base config rdf select text)
