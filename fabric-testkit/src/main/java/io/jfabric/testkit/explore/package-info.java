/**
 * Runs a program once for each way in which it can differ: a stateless model checker.
 *
 * <p>Matches, completions of sends and remote accesses are held back. Whenever the run is at rest,
 * the {@link io.jfabric.testkit.explore.Scheduler} lets one happen, as a <em>step</em>. Where there
 * are several options, a depth-first search tries each in a run of its own.
 *
 * <p>An option may appear only later. So a choice has one more branch, which <em>defers</em> it:
 * the present options are excluded, as by a sleep set, and it waits for another. That branch is
 * taken only if some run has shown a later option that does not depend on the choice, as in dynamic
 * partial-order reduction. A dependence that goes unseen costs a run, which ends with a choice
 * still deferred and is not counted. A dependence that is wrongly assumed would lose a matching.
 *
 * <p>A send completes once it is matched, which finds the deadlocks. Nothing depends on that match
 * through the completion, since the send could have been buffered; and it is buffered when a
 * deferred choice needs that.
 */
@NullMarked
package io.jfabric.testkit.explore;

import org.jspecify.annotations.NullMarked;
