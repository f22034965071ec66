/**
 * A Cray Gemini or Aries machine in virtual time, on which unchanged programs run.
 *
 * {@snippet :
 * try (Simulation simulation = Simulation.builder().ranks(64).seed(7).build()) {
 *   simulation.run(job -> {
 *     try (Fabric fabric = Fabric.open()) { // this rank's NIC
 *       exchangeHalos(job, fabric);
 *     }
 *   });
 *   System.out.println("predicted: " + simulation.now());
 * }
 * }
 */
@NullMarked
package io.jfabric.sim;

import org.jspecify.annotations.NullMarked;
