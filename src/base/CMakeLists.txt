reconciler_module(base ROW 0 PUBLIC fmt::fmt Threads::Threads)
