"""Observer models: a front end, the engine and a calibrated viewer."""
