// Azygos fissure (benign)
// definition: An extra fissure holds the azygos vein in the right upper lobe, a normal variant.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'azygos_fissure'})
RETURN f.id AS finding
