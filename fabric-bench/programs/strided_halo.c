/* The loop of StridedHalo.java, for a native MPI. The argument is the number of columns, up to 64. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define ROWS 1024
#define ROW_LENGTH 67
#define ROUNDS 401
#define SWAPS 200

static double sent[ROWS * ROW_LENGTH], received[ROWS * ROW_LENGTH];

static int ascending(const void *left, const void *right) {
  double difference = *(const double *)left - *(const double *)right;
  return (difference > 0) - (difference < 0);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int other = 1 - rank;
  int width = atoi(argv[1]);
  for (int i = 0; i < ROWS * ROW_LENGTH; i++) sent[i] = i + rank;
  MPI_Datatype columns;
  MPI_Type_vector(ROWS, width, ROW_LENGTH, MPI_DOUBLE, &columns);
  MPI_Type_commit(&columns);
  double seconds[ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    double start = MPI_Wtime();
    for (int swap = 0; swap < SWAPS; swap++)
      MPI_Sendrecv(sent, 1, columns, other, 0, received, 1, columns, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    seconds[round] = MPI_Wtime() - start;
  }
  for (int i = 0; i < ROWS * ROW_LENGTH; i++) {
    if (received[i] != (i % ROW_LENGTH < width ? i + other : 0)) {
      fprintf(stderr, "rank %d has a wrong element at %d\n", rank, i);
      MPI_Abort(MPI_COMM_WORLD, 1);
    }
  }
  qsort(seconds, ROUNDS, sizeof(double), ascending);
  if (rank == 0) printf("%.1f us\n", 1e6 * seconds[ROUNDS / 2] / SWAPS);
  MPI_Finalize();
}
