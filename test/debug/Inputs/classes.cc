namespace shapes {
struct Shape {
    virtual int area() const { return 0; }
};

struct Square : virtual Shape {
    static const int SIDES = 4;
    static int made;
    int side = 2;
    int area() const override { return side * side * SIDES; }
};
int Square::made;
} // namespace shapes

template <typename Item, int Count> struct Row {
    Item items[Count];
};

using shapes::Square;
Row<short, 3> row;
thread_local int own;
int Square::*member = &Square::side;
void may_throw(const shapes::Shape &);

int measure(int count) {
    Square square;
    auto twice = [&](int value) { return 2 * value + own; };
    try {
        may_throw(square);
    } catch (int code) {
        return code;
    }
    return twice(count) + square.*member;
}
