//! A program that was written against the first release's library.

use qubic::board::{Coordinates, IllegalMove, Outcome, Position, Shape, Side, SquareSize};
use qubic::engine::{Budget, Engine, Value};

#[test]
fn the_three_shapes_are_still_all_that_there_are() {
    let lines = |shape: Shape| match shape {
        Shape::Square(_) => 12,
        Shape::Cube => 76,
        Shape::ConnectFour => 69,
    };
    for shape in [Shape::Square(SquareSize::new(5).unwrap()), Shape::Cube, Shape::ConnectFour] {
        assert_eq!(shape.lines().all().len(), lines(shape));
        assert_eq!(shape.cells().count(), shape.rows() * shape.columns() * shape.planes());
        assert_eq!(Position::new(shape).shape(), shape);
    }
}

#[test]
fn a_position_is_played_and_solved() {
    let cell = |number| Shape::Cube.cell(number).unwrap();
    let mut position = Position::from_moves(Shape::Cube, [1, 17, 2, 18, 3, 19].map(cell)).unwrap();
    assert_eq!(position.play(cell(1)), Err(IllegalMove::Taken(cell(1), Side::X)));
    assert_eq!(Engine::new().solve(&position, Budget::MOVE), Ok(Some((Value::Win, cell(4)))));
    position.play(Shape::Cube.cell_at(Coordinates { row: 1, column: 4, plane: 1 }).unwrap()).unwrap();
    assert!(
        matches!(position.outcome(), Some(Outcome::Win { side: Side::X, line }) if *line == [1, 2, 3, 4].map(cell))
    );
    assert_eq!((position.undo(), position.legal_moves().count()), (Some(cell(4)), 58));
}
