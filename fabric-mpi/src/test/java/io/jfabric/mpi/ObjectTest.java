package io.jfabric.mpi;

import static io.jfabric.mpi.Ranks.ints;
import static io.jfabric.mpi.Ranks.run;
import static io.jfabric.mpi.Ranks.runReturningErrors;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;
import org.junit.jupiter.api.Test;

class ObjectTest {
  record Order(String name, List<Object> parts) implements Serializable {}

  @Test
  void objectsOfAnySizeKeepTheirPlaceAmongOtherMessages() throws Exception {
    run(
        2,
        (world, rank) -> {
          Intracomm reversed = world.split(0, -rank);
          int other = 1 - reversed.getRank();
          double[][] matrix = new double[300][300];
          matrix[299][298] = rank;
          Request[] sends = {
            reversed.iSendObject(matrix, other, 1),
            reversed.iSend(ints(7), 1, MPI.INT, other, 1),
            reversed.iSendObject(new Order("b", List.of(rank)), other, 1),
            reversed.iSendObject(null, other, 1)
          };
          matrix[299][298] = -1;

          assertThat(reversed.recvObject(double[][].class, MPI.ANY_SOURCE, 1)[299][298])
              .isEqualTo(1 - rank);
          int[] between = {0};
          reversed.recv(between, 1, MPI.INT, other, MPI.ANY_TAG);
          assertThat(between).containsExactly(7);
          assertThat(reversed.recvObject(Order.class, other, 1))
              .isEqualTo(new Order("b", List.of(1 - rank)));
          assertThat(reversed.recvObject(String.class, other, 1)).isNull();
          Request.waitAll(sends);

          world.sendObject("lost", MPI.PROC_NULL, 0);
          assertThat(world.recvObject(String.class, MPI.PROC_NULL, 0)).isNull();
          assertThat(world.bcastObject("from " + rank, String.class, 1)).isEqualTo("from 1");
        });
  }

  @Test
  void anObjectThatCannotBeSerializedFailsItsCallByName() throws Exception {
    runReturningErrors(
        2,
        (world, rank) -> {
          Order job = new Order("a", List.of(new Object[] {Optional.empty()}));
          assertThatThrownBy(() -> world.sendObject(job, 1 - rank, 0))
              .hasMessageContainingAll("MPI_ERR_TYPE", "ObjectTest$Order", "java.util.Optional");
          assertThatThrownBy(() -> world.bcastObject(job, Order.class, 0))
              .hasMessageContaining("java.util.Optional");
          assertThat(world.iProbe(MPI.ANY_SOURCE, MPI.ANY_TAG)).isNull();
        });
  }

  @Test
  void aMessageOfAnotherTypeIsAnError() throws Exception {
    runReturningErrors(
        2,
        (world, rank) -> {
          world.sendObject("text", 1 - rank, 0);
          assertThatThrownBy(() -> world.recvObject(Order.class, 1 - rank, 0))
              .hasMessageContainingAll("MPI_ERR_TYPE", "java.lang.String", "ObjectTest$Order");
          for (int count : ints(0, 1, 100)) {
            world.send(new int[count], count, MPI.INT, 1 - rank, 0);
            assertThatThrownBy(() -> world.recvObject(Order.class, 1 - rank, 0))
                .hasMessageContainingAll("MPI_ERR_TYPE", "holds no objects");
          }
        });
  }

  record Answer(String text) implements InvocationHandler, Serializable {
    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) {
      return text;
    }
  }

  @Test
  void aProxyIsMadeWithTheRanksClassLoader() throws Exception {
    run(
        1,
        (world, _) -> {
          ClassLoader own = new ClassLoader(ObjectTest.class.getClassLoader()) {};
          Thread.currentThread().setContextClassLoader(own);
          Class<?>[] interfaces = {Supplier.class};
          world.sendObject(Proxy.newProxyInstance(own, interfaces, new Answer("yes")), 0, 0);
          Supplier<?> copy = world.recvObject(Supplier.class, 0, 0);
          assertThat(copy.get()).isEqualTo("yes");
          assertThat(copy.getClass().getClassLoader()).isSameAs(own);
        });
  }

  @Test
  void aPrimitiveClassStandsForItsWrapper() throws Exception {
    run(
        2,
        (world, rank) -> {
          world.sendObject(rank, 1 - rank, 0);
          assertThat(world.recvObject(int.class, 1 - rank, 0)).isEqualTo(1 - rank);
          assertThat(world.bcastObject(rank + 0.5, double.class, 1)).isEqualTo(1.5);
        });
  }
}
