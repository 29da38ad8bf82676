package builtins

var systemLimits []limit
