#include <memory>

#include "host/python/bindings.hpp"
#include "kernels/gpu/device.hpp"

namespace carom::python {
namespace {

template <class Owned>
nb::capsule capsule_of(std::unique_ptr<Owned> owned) {
  return {owned.release(), [](void* pointer) noexcept { delete static_cast<Owned*>(pointer); }};
}

template <class Array>
std::vector<std::size_t> shape_of(const Array& array) {
  return {array.shape_ptr(), array.shape_ptr() + array.ndim()};
}

template <class Scalar>
nb::object from_gpu(const nb::ndarray<const Scalar, nb::c_contig, nb::device::cuda>& array) {
  std::vector<Scalar> numbers(array.size());
  gpu::open_device(array.device_id())
      ->download(std::as_writable_bytes(std::span(numbers)), array.data());
  return adopt({numbers.begin(), numbers.end()}, shape_of(array));
}

nb::ndarray<nb::array_api> to_gpu(const nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>& array,
                                  int device) {
  auto buffer = std::make_unique<gpu::Buffer>(gpu::open_device(device)->copy_of(
      std::span(static_cast<const std::byte*>(array.data()), array.nbytes())));
  void* first = buffer->get();
  return {first,   array.ndim(),  shape_of(array).data(),  capsule_of(std::move(buffer)),
          nullptr, array.dtype(), nb::device::cuda::value, device};
}

}  // namespace

nb::object adopt(std::vector<double> numbers, const std::vector<std::size_t>& shape) {
  auto owned = std::make_unique<std::vector<double>>(std::move(numbers));
  double* first = owned->data();
  return nb::ndarray<nb::numpy, double>(first, shape.size(), shape.data(),
                                        capsule_of(std::move(owned)))
      .cast(nb::rv_policy::reference);
}

void bind_arrays(nb::module_& module) {
  module.def("from_gpu", from_gpu<double>).def("from_gpu", from_gpu<float>).def("to_gpu", to_gpu);
}

}  // namespace carom::python
