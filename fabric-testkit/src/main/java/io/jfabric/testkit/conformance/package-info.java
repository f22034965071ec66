/**
 * Checks a provider against scenarios that hold on real libfabric. {@code docs/conformance.md} has
 * their format.
 *
 * {@snippet :
 * for (Scenario scenario : Scenario.bundled()) {
 *   Verdict verdict = scenario.run("shm");
 *   System.out.println(verdict.outcome() + " " + verdict);
 * }
 * }
 */
@NullMarked
package io.jfabric.testkit.conformance;

import org.jspecify.annotations.NullMarked;
