package io.jfabric.cli.calibrate;

/**
 * A published figure, and the experiment that repeats it.
 *
 * @param id the figure's key in the manual's list of sources
 * @param least with {@code most}, the published range; both are the same for a plain figure
 * @param tolerance the relative error that the model promises; NaN for none
 */
record Row(
    String id,
    String measure,
    String unit,
    double least,
    double most,
    double tolerance,
    Experiment experiment) {
  /** Runs a simulation, and gives its figure in the row's unit. */
  @FunctionalInterface
  interface Experiment {
    double run() throws InterruptedException;
  }

  /** A row with what the simulator gave. */
  record Result(Row row, double simulated) {
    /** Relative to the figure, or to the nearer end of the range. */
    double error() {
      return simulated / Math.clamp(simulated, row.least, row.most) - 1;
    }

    boolean missesTarget() {
      return Math.abs(error()) > row.tolerance;
    }
  }

  boolean isRange() {
    return least != most;
  }

  Result run() throws InterruptedException {
    return new Result(this, experiment.run());
  }
}
