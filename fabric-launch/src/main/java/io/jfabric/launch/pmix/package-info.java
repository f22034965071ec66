/**
 * A PMIx client, for Open MPI's {@code mpirun} and Slurm's {@code pmix} plugin. It speaks the
 * dialect {@code v21} with non-described buffers, which every server since PMIx 2.1.1 accepts.
 *
 * <p>After the handshake all is big-endian. An item is an int32 count of 1 and then one of these;
 * fields inside an item have no count.
 *
 * <pre>
 * string  int32 length with the NUL, the bytes, NUL
 * size    uint16 15, uint64
 * proc    string namespace, uint32 rank
 * pair    string key, uint16 type, value
 * info    string key, uint32 flags, uint16 type, value
 * blob    size, that many bytes
 * </pre>
 */
@NullMarked
package io.jfabric.launch.pmix;

import org.jspecify.annotations.NullMarked;
