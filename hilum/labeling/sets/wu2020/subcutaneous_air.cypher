// Subcutaneous air
// definition: There is gas in the soft tissues of the chest wall or the neck.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'subcutaneous_air'})
RETURN f.id AS finding
