module schedmetrics/tools/replay

go 1.24

require schedmetrics v0.0.0

replace schedmetrics => ../../go
