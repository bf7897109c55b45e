#include <vector>
#include <zlib.h>

unsigned long checksum(const std::vector<int> &numbers)
{
	return crc32(0, reinterpret_cast<const Bytef *>(numbers.data()), numbers.size() * sizeof(int));
}
