#include "secret.hpp"

#include <openssl/sha.h>

#include "reconciler/base/error.hpp"

namespace reconciler::http {

std::string digest_of(std::string_view secret) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  if (SHA256(reinterpret_cast<const unsigned char*>(secret.data()), secret.size(),
             reinterpret_cast<unsigned char*>(digest.data())) == nullptr) {
    throw Error(Fault::System, "OpenSSL cannot compute SHA-256");
  }
  return digest;
}

}  // namespace reconciler::http
