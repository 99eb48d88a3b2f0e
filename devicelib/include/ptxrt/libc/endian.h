/* <endian.h> for the device. */
#ifndef PTXRT_LIBC_ENDIAN_H
#define PTXRT_LIBC_ENDIAN_H

#define LITTLE_ENDIAN __ORDER_LITTLE_ENDIAN__
#define BIG_ENDIAN __ORDER_BIG_ENDIAN__
#define BYTE_ORDER __BYTE_ORDER__

#endif
