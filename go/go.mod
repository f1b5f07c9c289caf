module schedmetrics

go 1.24
