module github.com/liuzl/da

go 1.26.0
