/**
 * Tests that run on many ranks.
 *
 * {@snippet :
 * @RankTest(ranks = 64, seeds = 100, hostile = true)
 * void everyRankLearnsTheSum() throws MPIException {
 *   MPI.Init(new String[0]);
 *   int[] sum = {1};
 *   MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
 *   assertEquals(64, sum[0]);
 *   MPI.Finalize();
 * }
 * }
 */
@NullMarked
package io.jfabric.testkit;

import org.jspecify.annotations.NullMarked;
