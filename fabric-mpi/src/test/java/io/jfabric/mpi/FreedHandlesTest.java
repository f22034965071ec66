package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.assertFails;
import static io.jfabric.mpi.Ranks.committed;
import static io.jfabric.mpi.Ranks.ints;
import static io.jfabric.mpi.Ranks.run;
import static io.jfabric.mpi.Ranks.runReturningErrors;
import static org.assertj.core.api.Assertions.assertThat;

import mpi.Comm;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Prequest;
import mpi.Request;
import mpi.UserFunction;
import org.junit.jupiter.api.Test;

/** Handles that the program frees while an operation still needs them. */
class FreedHandlesTest {
  @Test
  void aReductionAndItsFunctionOutliveTheirDatatypeOperatorAndCommunicator() throws Exception {
    runReturningErrors(
        3,
        (world, rank) -> {
          Datatype pair = committed(Datatype.createContiguous(2, MPI.INT));
          pair.setName("pair");
          Op sum =
              new Op(
                  new UserFunction() {
                    @Override
                    public void call(Object in, Object inOut, int count, Datatype datatype)
                        throws MPIException {
                      assertThat(datatype).isSameAs(pair);
                      assertThat(datatype.getName()).isEqualTo("pair");
                      assertThat(datatype.getExtent()).isEqualTo(2);
                      Comm.reduceLocal(in, inOut, count, datatype, MPI.SUM);
                    }
                  },
                  true);
          Intracomm copy = world.dup();
          int[] data = {rank, 1, 10 * rank, 2};
          Request reduction = copy.iAllReduce(data, 2, pair, sum);
          pair.free();
          sum.free();
          copy.free();
          reduction.waitFor();

          assertThat(data).containsExactly(3, 3, 30, 6);
          assertThat(pair.isNull()).isTrue();
          assertFails(MPI.ERR_TYPE, pair::getExtent);
          assertFails(MPI.ERR_TYPE, () -> world.send(data, 1, pair, 0, 0));
        });
  }

  @Test
  void messagesOutliveTheirDatatypeAndCommunicator() throws Exception {
    run(
        2,
        (world, rank) -> {
          Datatype alternate = committed(Datatype.createVector(2, 1, 2, MPI.INT));
          Intracomm copy = world.dup();
          int[] plain = new int[3];
          int[] persistent = new int[3];
          Request receive = copy.iRecv(plain, 1, alternate, 1 - rank, 0);
          Prequest[] later = {
            copy.recvInit(persistent, 1, alternate, 1 - rank, 1),
            copy.sendInit(ints(3, 0, 4), 1, alternate, 1 - rank, 1)
          };
          Request send = copy.iSend(ints(1, 0, 2), 1, alternate, 1 - rank, 0);
          Intracomm child = copy.iDup();
          alternate.free();
          copy.free();
          Prequest.startAll(later);
          Request.waitAll(new Request[] {receive, send, later[0], later[1], child.getRequest()});

          assertThat(plain).containsExactly(1, 0, 2);
          assertThat(persistent).containsExactly(3, 0, 4);
          child.barrier();
        });
  }
}
