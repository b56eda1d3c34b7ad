# Times glmnet on the problem in a folder. See benchmarks/outside/__init__.py for the files.
suppressMessages(library(glmnet))
folder <- commandArgs(trailingOnly = TRUE)[1]
numbers <- function(name) {
  path <- file.path(folder, name)
  readBin(path, "double", file.size(path) / 8)
}
y <- numbers("y")
x <- matrix(numbers("x"), nrow = length(y), byrow = TRUE)
lambda <- numbers("lambdas")
folds <- numbers("folds")
alpha <- numbers("settings")[1]
family <- if (numbers("settings")[2] == 1) "binomial" else "gaussian"
if (family == "gaussian") {
  # glmnet scales y to variance 1, which would weaken the ridge part unless y already has it.
  unit <- sqrt(mean((y - mean(y))^2))
  lambda <- lambda * (alpha + (1 - alpha) * unit)
  alpha <- alpha / (alpha + (1 - alpha) * unit)
}
run <- if (length(folds) > 0) {
  function() cv.glmnet(x, y, family = family, alpha = alpha, lambda = lambda, foldid = folds + 1)$glmnet.fit
} else {
  function() glmnet(x, y, family = family, alpha = alpha, lambda = lambda)
}
best <- Inf
spent <- 0
while (spent < 1) {
  start <- Sys.time()
  fit <- suppressWarnings(run())
  took <- as.numeric(Sys.time() - start, units = "secs")
  best <- min(best, took)
  spent <- spent + took
}
beta <- as.matrix(fit$beta)
centre <- colMeans(x)
scale <- sqrt(colMeans(sweep(x, 2, centre)^2))
writeBin(c(best, rbind(fit$a0 + drop(centre %*% beta), beta * scale)), file.path(folder, "answer"))
