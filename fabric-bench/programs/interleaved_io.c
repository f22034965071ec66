/* The loop of InterleavedIo.java, for a native MPI. Arguments: the file, the bytes of a block, and the MiB of each rank. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROUNDS 41

static int ascending(const void *left, const void *right) {
  double difference = *(const double *)left - *(const double *)right;
  return (difference > 0) - (difference < 0);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
  int rank, size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int block_bytes = atoi(argv[2]);
  int bytes = (atoi(argv[3]) << 20) / block_bytes * block_bytes;
  unsigned char *written = malloc(bytes), *read = calloc(bytes, 1);
  for (int i = 0; i < bytes; i++) written[i] = i % 251 + rank;
  MPI_Datatype block, own;
  MPI_Type_contiguous(block_bytes, MPI_BYTE, &block);
  MPI_Type_create_resized(block, 0, (MPI_Aint)size * block_bytes, &own);
  MPI_Type_commit(&own);
  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, argv[1], MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                MPI_INFO_NULL, &file);
  MPI_File_set_view(file, (MPI_Offset)rank * block_bytes, MPI_BYTE, own, "native", MPI_INFO_NULL);
  double write_seconds[ROUNDS], read_seconds[ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    MPI_File_write_at_all(file, 0, written, bytes, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    double middle = MPI_Wtime();
    MPI_File_read_at_all(file, 0, read, bytes, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    write_seconds[round] = middle - start;
    read_seconds[round] = MPI_Wtime() - middle;
  }
  MPI_File_close(&file);
  if (memcmp(read, written, bytes) != 0) {
    fprintf(stderr, "rank %d read other bytes than it wrote\n", rank);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  qsort(write_seconds, ROUNDS, sizeof(double), ascending);
  qsort(read_seconds, ROUNDS, sizeof(double), ascending);
  double mib = (double)bytes * size / (1 << 20);
  if (rank == 0)
    printf("write %.0f MiB/s, read %.0f MiB/s\n", mib / write_seconds[ROUNDS / 2], mib / read_seconds[ROUNDS / 2]);
  MPI_Finalize();
}
