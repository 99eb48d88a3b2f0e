// ptxrt::grid_view on the host, in each layout and with each linearizer.
#include "every_thread.hpp"

#include <bit>
#include <gtest/gtest.h>
#include <ptxrt/ptxrt.hpp>

namespace ptxrt {
namespace {

using cell = aggregate<char, short, double[2][3], int>;

struct plain_cell {
  char letter;
  short number;
  double matrix[2][3];
  int tag;
};
static_assert(sizeof(cell) == sizeof(plain_cell) && alignof(cell) == alignof(plain_cell));
static_assert(std::is_trivial_v<cell>, "so that it can be __shared__");

using plain_view = grid_view<2, cell>;
static_assert(std::is_trivially_copyable_v<plain_view> && plain_view::rank == 2);
static_assert(std::is_trivially_copyable_v<grid_view<5, cell, struct_of_arrays, morton>>);
static_assert(std::is_same_v<plain_view::value_type, cell>);
static_assert(is_grid_view<const plain_view &>::value && !is_grid_view_v<cell>);
static_assert(std::is_same_v<decltype(plain_view().get<3>({0, 0})), int &>);
static_assert(std::is_same_v<decltype(std::declval<const plain_view>().get<3>(0)), const int &>);
static_assert(
    std::is_same_v<decltype(std::declval<const plain_view>().get<2>(0)[1][2]), const double &>);
static_assert(!plain_view::fits({-1, 0}) && !plain_view::fits({1LL << 32, 1LL << 32}));
static_assert(!grid_view<2, cell, array_of_structs, last_axis_fastest_32>::fits({1 << 16,
                                                                                 1 << 15}));

static_assert([] {
  aggregate<int, int[2]> cells[6] = {};
  grid_view<2, aggregate<int, int[2]>> view(cells, {3, 2});
  view.set({1, 1}, {7, {8, 9}});
  return cells[4].get<1>()[1];
}() == 9);

template <class View> struct owned_view {
  explicit owned_view(View::key_type shape)
      : bytes(View::storage_bytes(shape)), view(bytes.data(), shape) {}

  std::vector<std::byte> bytes;
  View view;
};

cell cell_for(key<3> at) {
  const auto tag = static_cast<int>(at.x + 10 * at.y + 100 * at.z);
  return {static_cast<char>(tag),
          static_cast<short>(-tag),
          {{tag + 0.5, 2, 3}, {4, 5, tag * 6.0}},
          tag};
}

template <class Element> std::string cell_text(const Element &element) {
  return formatted("{:d} {} {} {}", element.template get<0>(), element.template get<1>(),
                   element.template get<2>(), element.template get<3>());
}

template <class View> class any_view : public testing::Test {
protected:
  void SetUp() override {
    each_key([&](key<3> at) { view.set(at, cell_for(at)); });
  }
  template <class Visit> void each_key(Visit visit) {
    for_each_index({5, 3, 7}, [&](dim3 at) { visit(key<3>(at)); });
  }

  owned_view<View> owner{{5, 3, 7}};
  View &view = owner.view;
};

using views = testing::Types<grid_view<3, cell>, grid_view<3, cell, struct_of_arrays>,
                             grid_view<3, cell, struct_of_arrays, last_axis_fastest>,
                             grid_view<3, cell, struct_of_arrays, tiled<2>>,
                             grid_view<3, cell, array_of_structs, morton>>;
TYPED_TEST_SUITE(any_view, views, );

TYPED_TEST(any_view, keeps_every_property_of_every_key) {
  const TypeParam &view = this->view;
  EXPECT_EQ(view.size(), 105);
  EXPECT_EQ(view.storage(), this->owner.bytes.data());
  this->each_key([&](key<3> at) {
    EXPECT_EQ(cell_text(view.element(at)), cell_text(cell_for(at)));
    EXPECT_EQ(cell_text(view.element(at).value()), cell_text(cell_for(at)));
    const uint64_t id = view.linear_id(at);
    EXPECT_EQ(&view.template get<1>(id), &view.template get<1>(at));
    EXPECT_EQ(&view.template get<2>(id)[1][2], &view.template get<2>(at)[1][2]);
    EXPECT_EQ(reinterpret_cast<const char *>(view.template data<3>()) +
                  id * view.template stride<3>(),
              reinterpret_cast<const char *>(&view.template get<3>(at)));
    EXPECT_LE(reinterpret_cast<const std::byte *>(&view.template get<3>(at) + 1),
              this->owner.bytes.data() + view.storage_bytes());
  });
}

TYPED_TEST(any_view, copies_across_layouts_and_ranks) {
  owned_view<grid_view<1, cell, struct_of_arrays>> line(3);
  owned_view<grid_view<2, cell>> plane({2, 2});
  const key<3> at = {4, 2, 6};
  line.view.set({1}, this->view, at);
  plane.view.element({1, 1}) = line.view.element(1);
  this->view.element({0, 0, 0}) = std::as_const(plane.view).element({1, 1});
  this->view.element({1, 0, 0}) = this->view.element({0, 0, 0});
  EXPECT_EQ(cell_text(this->view.element({1, 0, 0})), cell_text(cell_for(at)));

  plane.view.set<2, 3>({0, 1}, this->view, {1, 2, 3});
  EXPECT_EQ(cell_text(plane.view.element({0, 1})), "0 0 [[321.5, 2, 3], [4, 5, 1926]] 321");
  plane.view.get<2>({0, 0})[0] = this->view.template get<2>({1, 2, 3})[1];
  plane.view.get<2>({0, 0})[1] = {7, 8, 9};
  EXPECT_EQ(cell_text(plane.view.element({0, 0})), "0 0 [[4, 5, 1926], [7, 8, 9]] 0");
}

TYPED_TEST(any_view, assignment_rebinds_and_copies_no_element) {
  owned_view<TypeParam> other({1, 2, 1});
  const std::vector<std::byte> before = this->owner.bytes;
  TypeParam copy = this->view;
  copy = other.view;
  EXPECT_EQ(copy.storage(), other.bytes.data());
  EXPECT_EQ(copy.shape(), key(1, 2, 1));
  EXPECT_EQ(this->view.shape(), key(5, 3, 7));
  EXPECT_EQ(this->owner.bytes, before);
  EXPECT_EQ(&copy.view(), &copy);
}

TYPED_TEST(any_view, contains_its_keys_alone) {
  EXPECT_TRUE(this->view.contains({4, 2, 6}));
  EXPECT_FALSE(this->view.contains({5, 0, 0}));
  EXPECT_FALSE(this->view.contains({0, -1, 0}));
  EXPECT_FALSE(TypeParam().contains({0, 0, 0}));
}

TYPED_TEST(any_view, a_view_of_nothing_has_no_data) {
  TypeParam nothing;
  EXPECT_EQ(nothing.template data<3>(), nullptr);
  EXPECT_EQ(std::as_const(nothing).template data<3>(), nullptr);
}

TYPED_TEST(any_view, an_array_property_is_a_range) {
  for (const auto row : this->view.template get<2>({1, 0, 0})) {
    for (double &entry : row) {
      entry *= 2;
    }
  }
  const typename TypeParam::const_reference element = this->view.element({1, 0, 0});
  EXPECT_EQ(cell_text(element), "1 -1 [[3, 4, 6], [8, 10, 12]] 1");
}

TEST(grid_view, an_element_takes_a_list_that_starts_with_zeros) {
  owned_view<grid_view<1, aggregate<float[2], int, int>>> line(1);
  line.view.element(0) = {{0, 0}, 1, 2};
  EXPECT_EQ(line.view.get<2>(0), 2);
}

TEST(grid_view, an_array_of_structs_is_an_array_of_c_structs) {
  plain_cell cells[2][3] = {};
  cells[1][2] = {'a', 2, {{1, 2, 3}, {4, 5, 6}}, 7};
  auto storage = std::bit_cast<std::array<cell, 6>>(cells);
  EXPECT_EQ(cell_text(plain_view(storage.data(), {3, 2}).element({2, 1})),
            "97 2 [[1, 2, 3], [4, 5, 6]] 7");
}

TEST(grid_view, a_struct_of_arrays_has_an_array_for_each_component) {
  owned_view<grid_view<1, aggregate<char, float[2]>, struct_of_arrays>> line(10);
  const auto offset = [&](const auto &scalar) {
    return reinterpret_cast<const std::byte *>(&scalar) - line.bytes.data();
  };
  EXPECT_EQ(offset(line.view.get<0>(3)), 3);
  EXPECT_EQ(offset(line.view.get<1>(3)[0]), 128 + 3 * 4);
  EXPECT_EQ(offset(line.view.get<1>(3)[1]), 128 + 13 * 4);
  EXPECT_EQ(line.bytes.size(), 128 + 20 * 4);
}

struct reversed {
  template <size_t Rank> struct mapping {
    explicit mapping(key<Rank> shape) : size(shape.volume()) {}
    uint64_t storage_size() const { return size; }
    uint64_t linear_id(key<Rank> at) const { return size - 1 - at[0]; }
    uint64_t size;
  };
};

TEST(grid_view, takes_a_linearizer_of_the_user) {
  int numbers[] = {1, 2, 3};
  const grid_view<1, aggregate<int>, struct_of_arrays, reversed> view(numbers, 3);
  EXPECT_EQ(view.get<0>(key(0)), 3);
}

} // namespace
} // namespace ptxrt
