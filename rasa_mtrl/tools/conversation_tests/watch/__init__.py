"""`rasa-mtrl test --watch`: train and test again whenever a file is saved.

`loop` polls the files and forks a process for each `run`. A run first tests a `preview` model,
which starts from the previous weights, and then the final model, which `rasa train` would produce.
`training` runs Rasa's graph, and `optimizer_cache` skips a network whose batches are unchanged.
"""
