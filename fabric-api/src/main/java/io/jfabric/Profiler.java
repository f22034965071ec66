package io.jfabric;

/**
 * Times one rank for a report. A library such as MPI brackets each of its calls with {@link #enter}
 * and {@link #exit}; a program only needs {@link Job#region}. Thread-safe.
 */
public interface Profiler {
  /** The name under which a job enters its own barrier. */
  String BARRIER = "Job.barrier";

  /**
   * The calling thread begins a call. One that is made within another counts as part of that.
   *
   * @param call its name, one of a few constants
   * @param bytes how much data it names
   */
  void enter(String call, long bytes);

  /** The calling thread ends the call that it entered last. */
  void exit();

  /** As {@link Job#region}. */
  Job.Region region(String name);
}
